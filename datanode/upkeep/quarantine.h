#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "base/clock.h"
#include "datanode/store/replica_store.h"

namespace sengi::datanode {

// Delays the deletion of replicas that no file claims, in case the namespace is what is wrong. Such a replica stays
// where it is and is reported as absent. Each new session reports it again, so bringing the right namespace back is all
// that it takes to restore it. For any thread.
class Quarantine {
 public:
  Quarantine(ReplicaStore& store, const Clock& clock, std::chrono::milliseconds time);

  void Hold(BlockVersion block);
  [[nodiscard]] bool Holds(uint64_t id) const;
  // These keep the deadlines, which apply if the replicas are held again.
  void Release(uint64_t id);
  void ReleaseAll();

  // Deletes the held replicas whose time is up, and stores the deadlines. For one thread at a time.
  Result<> Sweep();

 private:
  struct Entry {
    int64_t deadline_ms = 0;  // Since the epoch, because it outlasts the process.
    uint64_t stamp = 0;
    bool is_held = false;
  };

  std::vector<BlockVersion> TakeExpired();

  ReplicaStore& store_;
  const Clock& clock_;
  const std::chrono::milliseconds time_;
  mutable std::mutex mutex_;
  std::map<uint64_t, Entry> entries_;
  int64_t next_deadline_ms_ = 0;
  bool is_saved_ = true;
};

}  // namespace sengi::datanode
