#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "client/file_system.h"
#include "fuse/answer.h"
#include "fuse/attributes.h"
#include "fuse/local_copy.h"

namespace sengi::fuse {

// What all the descriptors of one file share. Contents keeps the rules.
struct OpenState {
  // Holds the file's lease. Without a copy the writes stream through it; with one, nothing is written to it.
  std::unique_ptr<client::FileWriter> writer;
  std::optional<LocalCopy> copy;
  client::FileSystem* editor = nullptr;  // The client of the user who holds the lease.

  // What a failure has left in the cluster.
  bool may_hold_lease = false;
  std::string leftover_path;

  Failure last_loss;
  uint32_t losses = 0;  // How often accepted writes could not be stored.
  uint32_t handles = 0;
};

// An inode that the kernel knows. The locks are taken in this order: `mutex`, the tree's names, any other.
struct Node {
  Node(uint64_t number, uint64_t file_id, client::FileType type) : number(number), type(type), file_id(file_id) {}

  [[nodiscard]] bool IsDirectory() const { return type == client::FileType::kDirectory; }

  const uint64_t number;  // For the kernel, and in st_ino. It stays when a random write replaces the file.
  const client::FileType type;
  Attributes attributes;
  std::atomic<bool> is_gone = false;  // Removed from the cluster through this mount.

  std::mutex mutex;
  OpenState state;

  // The tree guards the rest.
  uint64_t file_id;
  std::shared_ptr<Node> parent;
  std::string name;
  uint64_t lookups = 0;
};

using NodePtr = std::shared_ptr<Node>;

}  // namespace sengi::fuse
