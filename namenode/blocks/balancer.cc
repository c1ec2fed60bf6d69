#include "namenode/blocks/balancer.h"

#include <cmath>

namespace sengi::namenode {
namespace {

constexpr size_t kMostBlocksTriedPerStep = 100000;

}  // namespace

void Balancer::Step(double threshold_fraction, cluster::BalanceResponse& progress) {
  double used = 0;
  double capacity = 0;
  Excesses excesses;
  for (const auto& node : nodes_.all()) {
    if (!node->TakesBlocks() || node->load.capacity_bytes() == 0) continue;
    used += static_cast<double>(node->load.used_bytes());
    capacity += static_cast<double>(node->load.capacity_bytes());
    excesses[node.get()] = 0;
  }
  double too_much = 0;
  double too_little = 0;
  for (auto& [node, excess] : excesses) {
    const auto own_capacity = static_cast<double>(node->load.capacity_bytes());
    excess = (node->UsedFraction() - used / capacity) * own_capacity;
    (excess > 0 ? too_much : too_little) += std::max(0.0, std::abs(excess) - threshold_fraction * own_capacity);
  }
  progress.set_bytes_left(static_cast<uint64_t>(std::max(too_much, too_little)));
  progress.set_balanced(progress.bytes_left() == 0 && copies_.move_count() == 0);

  if (progress.bytes_left() > 0 && copies_.move_count() == 0) {
    for (size_t tried = 0; tried < std::min(blocks_.size(), kMostBlocksTriedPerStep); ++tried) {
      std::optional<BlockMap::View> view = blocks_.FindFrom(next_block_);
      if (!view) view = blocks_.FindFrom(0);
      if (!view) break;
      next_block_ = view->row.block.id + 1;
      if (TryMove(*view, excesses)) progress.set_bytes_started(progress.bytes_started() + view->row.block.length);
    }
  }
  progress.set_moves_in_progress(static_cast<uint32_t>(copies_.move_count()));
}

bool Balancer::TryMove(const BlockMap::View& view, Excesses& excesses) {
  const Block& block = view.row.block;
  const NodeList holders = blocks_.Holders(view, BlockMap::Replica::Kind::kGood);
  if (holders.size() != view.replicas.size() || !copies_.TargetsOf(block.id).empty()) return false;
  // Neither end may pass its share by more than it was off before, or blocks would go to and fro.
  const double half_length = static_cast<double>(block.length) / 2;
  for (DataNode* source : holders) {
    const auto source_excess = excesses.find(source);
    if (source_excess == excesses.end() || source_excess->second <= half_length || copies_.IsBusy(*source)) continue;
    const auto count_on = [&](const DataNode* node) {
      return std::ranges::count(holders, node->rack, &DataNode::rack);
    };
    for (auto& [target, excess] : excesses) {
      const bool keeps_racks = target->rack == source->rack || count_on(source) > 1 || count_on(target) == 0;
      if (excess >= -half_length || Contains(holders, target) || !keeps_racks ||
          target->load.remaining_bytes() < block.length) {
        continue;
      }
      copies_.Start(block, *source, *target, true);
      source_excess->second -= static_cast<double>(block.length);
      excess += static_cast<double>(block.length);
      return true;
    }
  }
  return false;
}

}  // namespace sengi::namenode
