#pragma once

#include "namenode/blocks/block_map.h"
#include "namenode/blocks/copies.h"

namespace sengi::namenode {

// Moves blocks from fuller DataNodes to emptier ones. A move is a copy, after which Repair drops the source's replica.
class Balancer {
 public:
  Balancer(const BlockMap& blocks, const DataNodes& nodes, Copies& copies)
      : blocks_(blocks), nodes_(nodes), copies_(copies) {}

  // Starts a round of moves, unless the last is still under way.
  void Step(double threshold_fraction, cluster::BalanceResponse& progress);

 private:
  // The bytes that each DataNode holds above its share; negative for those below.
  using Excesses = absl::flat_hash_map<DataNode*, double>;

  bool TryMove(const BlockMap::View& view, Excesses& excesses);

  const BlockMap& blocks_;
  const DataNodes& nodes_;
  Copies& copies_;
  BlockId next_block_ = 0;
};

}  // namespace sengi::namenode
