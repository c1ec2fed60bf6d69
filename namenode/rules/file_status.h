#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "namenode/tree/node.h"
#include "wire/proto/file_status.pb.h"

namespace sengi::namenode {

struct FileStatus {
  const Inode& inode;
  const Directory* directory = nullptr;
  std::string_view name{};                // Only in a listing.
  std::optional<uint32_t> replication{};  // In place of the file's own.
  const wire::LocatedBlocksProto* locations = nullptr;

  static FileStatus Of(const Node& node) { return {node.inode, node.directory.get()}; }

  // Adds an HdfsFileStatusProto to a message, as that field. It goes in already encoded, among the bytes that the
  // message passes on unread: building the objects first would take three times as long, which a listing feels.
  template <class Message>
  void AddTo(Message& message, int field_number) const {
    Encode(field_number, *message.mutable_unknown_fields());
  }

 private:
  void Encode(int field_number, std::string& out) const;
};

}  // namespace sengi::namenode
