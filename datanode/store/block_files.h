#pragma once

#include <filesystem>
#include <mutex>
#include <set>
#include <vector>

#include "datanode/store/disk.h"
#include "datanode/store/plain_file.h"
#include "datanode/store/replica.h"

namespace sengi::datanode {

// The names of one data folder's plain replicas. A checksum file's name holds the replica's stamp and, once it is
// finalized, its length: so one rename changes its state, and a start opens only the replicas that were being written.
// For any thread that holds the block's lock.
class BlockFiles {
 public:
  BlockFiles(Disk& disk, const std::filesystem::path& root);

  // Finds the replicas, and the intact end of those that are open. Removes unfinished copies.
  Result<std::vector<Replica>> Load();

  // Nothing is durable before PlainFile::Sync and then SyncName or Rename.
  Result<PlainFile> Create(const Replica& replica);
  Result<PlainFile> Open(const Replica& replica, int flags);
  Result<> SyncName(const Replica& replica);
  // The same in two steps, for a caller to whom a failed sync means more than a lack of descriptors.
  Result<Descriptor> OpenDirectoryOf(const Replica& replica);
  Result<> SyncNames(const Descriptor& directory) { return disk_.SyncOpenDirectory(directory.get()); }
  // Makes an open replica that Load() found durable.
  Result<> SyncAsFound(const Replica& replica);
  // Gives the files of `from` the names of `to`, whose directory has been opened. That is not durable yet.
  Result<> Rename(const Replica& from, const Replica& to);
  Result<> Remove(const Replica& replica);

  [[nodiscard]] std::filesystem::path DataPath(const Replica& replica) const;
  [[nodiscard]] std::filesystem::path ChecksumPath(const Replica& replica) const;

 private:
  Result<> LoadDirectory(const std::filesystem::path& directory, std::vector<Replica>& replicas);
  Result<> RecoverOpen(Replica& replica);
  Result<> EnsureDirectoryOf(const Replica& replica);

  Disk& disk_;
  const std::filesystem::path blocks_;
  const std::filesystem::path incoming_;
  std::mutex mutex_;
  std::set<std::filesystem::path> durable_directories_;
};

}  // namespace sengi::datanode
