#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "datanode/store/folder_set.h"
#include "datanode/store/replica_reader.h"
#include "datanode/store/replica_table.h"
#include "datanode/store/replica_writer.h"

namespace sengi::datanode {

struct BlockVersion {
  uint64_t id = 0;
  uint64_t stamp = 0;
};

// An append or a pipeline's recovery: what the replica must be now, and its stamp from here on.
struct Reopening {
  BlockVersion block;
  uint64_t new_stamp = 0;
  uint64_t least_length = 0;
  uint64_t most_length = 0;
  bool is_recovery = false;  // It may be open, and may have taken a stamp up to the new one already.
  bool is_closing = false;   // No more bytes will come, so it needs no room.
};

// A DataNode's replicas: the rules for making, changing and removing them. For any thread; every method may wait for a
// disk.
//
// A plain replica is written data first, then CRCs. Closing it syncs the data, writes the final length into the
// checksum file's header, syncs that file, renames it and syncs the directory. A start that finds:
//   - the open name keeps the longest prefix that the CRCs vouch for, which is at least what was last synced;
//   - the final name trusts it, because everything else was durable before the rename.
// An append or a recovery renames it back, durably, before any byte changes.
//
// A small replica is one record of the log, and closing it appends a mark and syncs. Any other change first copies it
// to plain files. A crash can thus leave a block with two replicas, and a start keeps the more advanced.
class ReplicaStore {
 public:
  using Writer = std::unique_ptr<ReplicaWriter>;

  static Result<std::unique_ptr<ReplicaStore>> Open(Disk& disk, const Clock& clock,
                                                    const std::vector<std::filesystem::path>& roots,
                                                    const FolderOptions& options = {});

  [[nodiscard]] ReplicaTable& table() { return table_; }
  [[nodiscard]] FolderSet& folders() { return folders_; }

  // The replica may have a newer stamp.
  Result<ReplicaReader> Read(BlockVersion block);

  // `replaces_older` is for a client that tries again under a new stamp.
  Result<Writer> Create(BlockVersion block, ChunkChecksums checksums, bool replaces_older = false);
  Result<Writer> CreateCopy(BlockVersion block, ChunkChecksums checksums);
  // Stops the last writer.
  Result<Writer> Reopen(const Reopening& reopening);

  // Block recovery. The first step stops the writer and returns the replica, if there is one.
  std::optional<Replica> Freeze(uint64_t id, uint64_t recovery_stamp);
  Result<> FinalizeFrozen(uint64_t id, uint64_t recovery_stamp, uint64_t length);

  // Keeps a replica whose stamp is newer.
  Result<> Delete(BlockVersion block);

  // Reads the replica from the disk and, if it is bad, marks and announces it. Returns whether it is sound. An error,
  // such as a lack of descriptors, says nothing about the replica.
  Result<bool> Verify(uint64_t id);

  // Seals and compacts a folder's small-block log. For one thread at a time.
  Result<> TidyLog(DataFolder& folder);

 private:
  void Admit(const Replica& found);
  Result<Replica> NewReplica(BlockVersion block, ChunkChecksums checksums);
  Result<> Compact(DataFolder& folder, uint32_t segment_id);

  FolderSet folders_;
  ReplicaTable table_;
};

}  // namespace sengi::datanode
