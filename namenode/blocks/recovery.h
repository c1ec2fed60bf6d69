#pragma once

#include <absl/container/btree_map.h>

#include "namenode/blocks/block_map.h"
#include "namenode/blocks/recovery_plan.h"
#include "namenode/tree/history.h"

namespace sengi::namenode {

// The file as it is once its writer has lost it: closed if it has no open block, and otherwise marked for Recovery.
Inode TakenFromWriter(Inode file, int64_t now_millis);

// Closes the files that were taken from their writers, or truncated in mid-block. It freezes the open block's replicas
// under a new stamp, picks a length, has them finalized, and commits. The mark in the inode outlives a restart, and an
// attempt that stalls is started afresh under a later stamp.
class Recovery {
 public:
  Recovery(Namespace& space, History& history, const BlockMap& blocks, DataNodes& nodes, const Clock& clock,
           const Uptime& uptime)
      : space_(space), history_(history), blocks_(blocks), nodes_(nodes), clock_(clock), uptime_(uptime) {}

  void OnWriterChanged(InodeId file_id, const Writer* after);
  void OnFrozen(const DataNode& node, const cluster::FrozenReplica& replica);
  // Takes each attempt as far as it can go now.
  void Work();

 private:
  struct Attempt {
    enum class Phase : uint8_t { kIdle, kFreezing, kFinalizing };

    Phase phase = Phase::kIdle;
    Duration deadline{};
    Duration extra_patience{};
    uint64_t stamp = 0;
    NodeNumbers asked;
    std::vector<FrozenAnswer> answers;
    uint64_t length = 0;
  };

  // Returns the file, closed, once it can be.
  std::optional<Inode> Advance(const Inode& file, Attempt& attempt);
  void Freeze(const Inode& file, Attempt& attempt);
  std::optional<Inode> Decide(const Inode& file, Attempt& attempt);
  [[nodiscard]] bool IsWaitingFor(const Attempt& attempt, size_t answered) const;
  void RetryLater(Attempt& attempt) const;

  Namespace& space_;
  History& history_;
  const BlockMap& blocks_;
  DataNodes& nodes_;
  const Clock& clock_;
  const Uptime& uptime_;
  absl::btree_map<InodeId, Attempt> attempts_;
};

}  // namespace sengi::namenode
