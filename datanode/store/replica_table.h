#pragma once

#include <absl/container/btree_map.h>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "base/result.h"
#include "datanode/store/replica.h"

namespace sengi::datanode {

// The replicas, in memory. Its methods never wait for a disk, so any thread may look one up. Whoever changes a replica
// or opens its files holds that block's lock, which may be held across a sync.
class ReplicaTable {
 public:
  class BlockLock {
   public:
    BlockLock(ReplicaTable& table, uint64_t id);
    BlockLock(const BlockLock&) = delete;
    ~BlockLock();

   private:
    ReplicaTable& table_;
    uint64_t id_;
  };

  // `listener` hears, on the thread that caused it, of each block that the NameNode should be told about.
  void SetListener(std::function<void(uint64_t id)> listener) { listener_ = std::move(listener); }
  void Announce(uint64_t id) const;

  // These two leave out the replicas of folders that are away.
  [[nodiscard]] std::optional<Replica> Find(uint64_t id) const;
  [[nodiscard]] std::vector<Replica> ListFrom(uint64_t first_id, size_t count) const;
  // Errc::kReplicaNotFound unless it is there with at least this stamp.
  [[nodiscard]] Result<Replica> Require(uint64_t id, uint64_t stamp) const;
  [[nodiscard]] uint64_t used_bytes() const { return used_bytes_; }
  [[nodiscard]] size_t size() const;

  void Put(const Replica& replica);
  void Erase(uint64_t id);
  uint32_t NewWriterNumber();

  // Block recovery fences a block's writers, even where there is no replica.
  void Freeze(uint64_t id, uint64_t recovery_stamp);
  [[nodiscard]] std::optional<uint64_t> FreezeStampOf(uint64_t id) const;
  [[nodiscard]] Result<> CheckNotFrozen(uint64_t id, uint64_t stamp) const;

 private:
  mutable std::mutex mutex_;
  absl::btree_map<uint64_t, Replica> replicas_;
  std::map<uint64_t, uint64_t> freeze_stamps_;
  std::atomic<uint64_t> used_bytes_ = 0;
  std::atomic<uint32_t> last_writer_ = 0;
  std::function<void(uint64_t)> listener_;

  std::mutex locks_mutex_;
  std::condition_variable unlocked_;
  std::vector<uint64_t> locked_ids_;
};

}  // namespace sengi::datanode
