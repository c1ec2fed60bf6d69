#include "namenode/blocks/copies.h"

namespace sengi::namenode {
namespace {

// A copy that fails is reported, so the deadline is only for a DataNode that hangs.
constexpr Duration kLeastCopyTime = std::chrono::seconds(30);
constexpr uint64_t kSlowestBytesPerMilli = 1000;

}  // namespace

void Copies::Start(const Block& block, DataNode& source, DataNode& target, bool is_move) {
  cluster::CopyReplica& command = *nodes_.Command(source).commands.add_copies();
  command.set_block_id(block.id);
  command.set_generation_stamp(block.stamp);
  *command.mutable_target() = target.address;
  const Duration deadline = uptime_.Now() + kLeastCopyTime + Duration(block.length / kSlowestBytesPerMilli);
  by_block_[block.id].push_back({source.slot, target.slot, is_move, deadline});
  ++count_by_source_[source.slot];
  move_count_ += is_move ? 1 : 0;
}

void Copies::Release(const Copy& copy) {
  if (--count_by_source_[copy.source] == 0) count_by_source_.erase(copy.source);
  move_count_ -= copy.is_move ? 1 : 0;
}

std::optional<Copies::Copy> Copies::End(BlockId id, Slot slot, Slot Copy::* side) {
  const auto block = by_block_.find(id);
  if (block == by_block_.end()) return std::nullopt;
  const auto found = std::ranges::find(block->second, slot, side);
  if (found == block->second.end()) return std::nullopt;
  const Copy copy = *found;
  Release(copy);
  block->second.erase(found);
  if (block->second.empty()) by_block_.erase(block);
  return copy;
}

void Copies::Expire(const std::function<void(BlockId)>& on_expired) {
  const auto is_gone = [this](Slot slot) {
    return nodes_.BySlot(slot) == nullptr || !nodes_.BySlot(slot)->IsReachable();
  };
  std::vector<std::pair<BlockId, Slot>> expired;
  for (const auto& [id, copies] : by_block_) {
    for (const Copy& copy : copies) {
      if (uptime_.Now() > copy.deadline || is_gone(copy.source) || is_gone(copy.target))
        expired.emplace_back(id, copy.target);
    }
  }
  for (const auto& [id, target] : expired) {
    End(id, target, &Copy::target);
    on_expired(id);
  }
}

NodeList Copies::TargetsOf(BlockId id) const {
  NodeList targets;
  if (const auto block = by_block_.find(id); block != by_block_.end()) {
    for (const Copy& copy : block->second) {
      if (DataNode* target = nodes_.BySlot(copy.target)) targets.push_back(target);
    }
  }
  return targets;
}

bool Copies::IsBusy(const DataNode& source) const {
  const auto count = count_by_source_.find(source.slot);
  return count != count_by_source_.end() && count->second >= kMostPerSource;
}

}  // namespace sengi::namenode
