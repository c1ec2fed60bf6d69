#include "namenode/rules/file_status.h"

#include <google/protobuf/io/coded_stream.h>

#include <vector>

namespace sengi::namenode {
namespace {

using Status = wire::HdfsFileStatusProto;
using Stream = google::protobuf::io::CodedOutputStream;

constexpr uint32_t kAclBitInMode = 1 << 12;  // Clients before Hadoop 3 look for it there.
constexpr size_t kMostBytesBesideStrings = 256;

// Writes fields into memory that is large enough.
class FieldWriter {
 public:
  explicit FieldWriter(uint8_t* start) : start_(start), end_(start) {}

  void Number(int field, uint64_t number) {
    end_ = Stream::WriteVarint64ToArray(number, Stream::WriteTagToArray(field << 3, end_));
  }
  void Length(int field, size_t size) {
    constexpr int kDelimited = 2;
    end_ = Stream::WriteVarint64ToArray(size, Stream::WriteTagToArray(field << 3 | kDelimited, end_));
  }
  void Bytes(int field, std::string_view bytes) {
    Length(field, bytes.size());
    end_ = std::ranges::copy(bytes, end_).out;
  }
  [[nodiscard]] std::string_view written() const {
    return {reinterpret_cast<const char*>(start_), static_cast<size_t>(end_ - start_)};
  }

 private:
  uint8_t* start_;
  uint8_t* end_;
};

}  // namespace

void FileStatus::Encode(int field_number, std::string& out) const {
  const Extras& extras = inode.extras();
  const std::string located = locations == nullptr ? std::string() : locations->SerializePartialAsString();
  static std::vector<uint8_t> memory;  // Only the loop thread comes here.
  memory.resize(std::max(memory.size(), kMostBytesBesideStrings + name.size() + inode.owner.name().size() +
                                            inode.group.name().size() + extras.link_target.size() + located.size()));
  uint8_t small[32];
  FieldWriter permission(small);
  permission.Number(wire::FsPermissionProto::kPermFieldNumber, inode.mode | (extras.acl.empty() ? 0 : kAclBitInMode));

  FieldWriter status(memory.data());
  status.Number(Status::kFileTypeFieldNumber, static_cast<uint64_t>(inode.kind));
  status.Bytes(Status::kPathFieldNumber, name);
  status.Number(Status::kLengthFieldNumber, inode.Length());
  status.Bytes(Status::kPermissionFieldNumber, permission.written());
  status.Bytes(Status::kOwnerFieldNumber, inode.owner.name());
  status.Bytes(Status::kGroupFieldNumber, inode.group.name());
  status.Number(Status::kModificationTimeFieldNumber, inode.modified_millis);
  status.Number(Status::kAccessTimeFieldNumber, inode.accessed_millis);
  if (inode.IsSymlink()) status.Bytes(Status::kSymlinkFieldNumber, extras.link_target);
  status.Number(Status::kBlockReplicationFieldNumber, replication.value_or(inode.replication));
  status.Number(Status::kBlocksizeFieldNumber, inode.block_size);
  if (locations != nullptr) status.Bytes(Status::kLocationsFieldNumber, located);
  status.Number(Status::kFileIdFieldNumber, inode.id);
  status.Number(Status::kChildrenNumFieldNumber, directory == nullptr ? 0 : directory->child_count);
  if (inode.storage_policy != 0) status.Number(Status::kStoragePolicyFieldNumber, inode.storage_policy);
  if (!extras.acl.empty()) status.Number(Status::kFlagsFieldNumber, Status::HAS_ACL);

  FieldWriter head(small);
  head.Length(field_number, status.written().size());
  out.append(head.written()).append(status.written());
}

}  // namespace sengi::namenode
