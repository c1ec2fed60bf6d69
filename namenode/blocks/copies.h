#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>

#include "namenode/blocks/placement.h"

namespace sengi::namenode {

// The copies of blocks that DataNodes have been told to make and have not reported yet.
class Copies {
 public:
  static constexpr size_t kMostPerSource = 32;

  struct Copy {
    Slot source = kNoSlot;
    Slot target = kNoSlot;
    bool is_move = false;  // The source's replica goes once the copy is there.
    Duration deadline{};
  };

  Copies(DataNodes& nodes, const Uptime& uptime) : nodes_(nodes), uptime_(uptime) {}

  void Start(const Block& block, DataNode& source, DataNode& target, bool is_move);
  // Forgets, and returns, a copy of the block to the DataNode or, if it failed, from it.
  std::optional<Copy> End(BlockId id, Slot slot, Slot Copy::* side);
  // Forgets those that are overdue or have lost a DataNode, and names their blocks.
  void Expire(const std::function<void(BlockId)>& on_expired);

  [[nodiscard]] NodeList TargetsOf(BlockId id) const;
  [[nodiscard]] bool IsBusy(const DataNode& source) const;
  [[nodiscard]] bool empty() const { return by_block_.empty(); }
  [[nodiscard]] size_t move_count() const { return move_count_; }

 private:
  void Release(const Copy& copy);

  DataNodes& nodes_;
  const Uptime& uptime_;
  absl::flat_hash_map<BlockId, std::vector<Copy>> by_block_;
  absl::flat_hash_map<Slot, size_t> count_by_source_;
  size_t move_count_ = 0;
};

}  // namespace sengi::namenode
