#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_set.h>

#include <array>
#include <optional>

#include "namenode/blocks/block_map.h"
#include "namenode/blocks/copies.h"

namespace sengi::namenode {

// Brings each block to its replication: copies first, and those nearest to loss before the rest; then the removal of
// what is surplus, stale or damaged. It also says when a DataNode that is leaving holds nothing that is needed.
class Repair {
 public:
  Repair(BlockMap& blocks, DataNodes& nodes, Placement& placement, Copies& copies, const Uptime& uptime);

  // What the blocks need has changed for all of them.
  void SweepAgain() { is_sweep_due_ = true; }
  void OnReplicaArrived(BlockId id, DataNode& node);
  void OnCopyFailed(BlockId id, DataNode& source);
  void Tick();
  [[nodiscard]] size_t CountAtLastCopy() const { return queues_[static_cast<size_t>(Need::kLastCopy)].size(); }

  // Does a slice of the work. Returns whether there is more that could be done at once.
  bool Work(bool may_command);

 private:
  enum class Need : uint8_t { kLastCopy, kMoreCopies, kTidying, kNone };
  enum class Progress : uint8_t { kDone, kLater, kSourcesBusy };
  struct Census {
    NodeList good;     // On DataNodes in service.
    NodeList sources;  // Good too, and reachable, in service or not.
    size_t wanted = 0;
    size_t unwanted = 0;  // Stale, unfinished or damaged.
    bool awaits_report = false;
    bool is_lost = true;
  };

  [[nodiscard]] Census Count(const BlockMap::View& view) const;
  [[nodiscard]] static Need NeedOf(const BlockMap::View& view, const Census& census);
  void Consider(const BlockMap::View& view);
  bool Sweep();
  Progress Mend(BlockId id);
  Progress Copy(const BlockMap::View& view, const Census& census);
  Progress Tidy(const BlockMap::View& view, const Census& census);

  BlockMap& blocks_;
  DataNodes& nodes_;
  Placement& placement_;
  Copies& copies_;
  const Uptime& uptime_;
  std::array<absl::btree_set<BlockId>, 3> queues_;  // By Need.
  std::array<absl::btree_set<BlockId>, 3> postponed_;
  Duration postponed_until_{};
  absl::flat_hash_map<BlockId, Slot> moved_from_;

  bool is_sweep_due_ = true;
  std::optional<BlockId> sweep_at_;
  std::vector<Slot> slots_being_cleared_;
  absl::flat_hash_set<Slot> still_needed_;  // Of DataNodes that are leaving, by this sweep.
};

}  // namespace sengi::namenode
