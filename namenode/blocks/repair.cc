#include "namenode/blocks/repair.h"

#include "server/log.h"

namespace sengi::namenode {
namespace {

using Kind = BlockMap::Replica::Kind;
using Service = DataNode::Service;

constexpr size_t kSweptPerSlice = 20000;
constexpr size_t kMendedPerSlice = 2000;
constexpr size_t kMostSkippedPerSlice = 200;
constexpr Duration kPostponement = std::chrono::seconds(1);

bool SpanRacks(const NodeList& nodes) {
  return std::ranges::any_of(nodes, [&](const DataNode* node) { return node->rack != nodes.front()->rack; });
}

}  // namespace

Repair::Repair(BlockMap& blocks, DataNodes& nodes, Placement& placement, Copies& copies, const Uptime& uptime)
    : blocks_(blocks), nodes_(nodes), placement_(placement), copies_(copies), uptime_(uptime) {
  blocks.OnChanged([this](const BlockMap::View& view) { Consider(view); });
}

Repair::Census Repair::Count(const BlockMap::View& view) const {
  Census census;
  for (const BlockMap::Replica& replica : view.replicas) {
    DataNode* node = nodes_.BySlot(replica.slot);
    if (replica.kind == Kind::kGood) {
      census.is_lost = false;
      if (node->service == Service::kIn) census.good.push_back(node);
      if (node->IsReachable()) census.sources.push_back(node);
    } else if (replica.kind != Kind::kDeleting) {
      ++census.unwanted;
      census.awaits_report |= uptime_.Now() < replica.awaited_until;
    }
  }
  // Blocks that cannot have all their replicas wait in no queue: a sweep finds them when a DataNode joins.
  census.wanted = std::clamp<size_t>(nodes_.serving_count(), 1, view.row.replication);
  if (census.wanted > 1 && census.good.size() >= census.wanted && nodes_.HasSeveralRacks() && !SpanRacks(census.good)) {
    census.wanted = census.good.size() + 1;
  }
  return census;
}

Repair::Need Repair::NeedOf(const BlockMap::View& view, const Census& census) {
  if (view.is_open || census.is_lost) return Need::kNone;
  if (census.good.size() < census.wanted) return census.good.size() <= 1 ? Need::kLastCopy : Need::kMoreCopies;
  return census.good.size() > view.row.replication || census.unwanted > 0 ? Need::kTidying : Need::kNone;
}

void Repair::Consider(const BlockMap::View& view) {
  // The sweep that follows the last report sees every block.
  if (!blocks_.IsLoaded() || nodes_.AwaitsReports()) return;
  const Census census = Count(view);
  const Need need = NeedOf(view, census);
  if (need != Need::kNone) {
    (census.awaits_report ? postponed_ : queues_)[static_cast<size_t>(need)].insert(view.row.block.id);
  }
  if (!view.is_open && (census.is_lost || census.good.size() >= census.wanted)) return;
  for (const BlockMap::Replica& replica : view.replicas) {
    if (nodes_.BySlot(replica.slot)->service == Service::kLeaving) still_needed_.insert(replica.slot);
  }
}

void Repair::OnReplicaArrived(BlockId id, DataNode& node) {
  if (copies_.empty()) return;
  const std::optional<Copies::Copy> copy = copies_.End(id, node.slot, &Copies::Copy::target);
  if (copy && copy->is_move) {
    moved_from_[id] = copy->source;
    queues_[static_cast<size_t>(Need::kTidying)].insert(id);
  }
}

void Repair::OnCopyFailed(BlockId id, DataNode& source) {
  if (!copies_.End(id, source.slot, &Copies::Copy::source)) return;
  nodes_.Command(source).commands.add_verify_block_ids(id);  // The fault may be in its replica.
  postponed_[static_cast<size_t>(Need::kLastCopy)].insert(id);
}

void Repair::Tick() {
  if (uptime_.Now() < postponed_until_) return;
  postponed_until_ = uptime_.Now() + kPostponement;
  copies_.Expire([this](BlockId id) { postponed_[static_cast<size_t>(Need::kLastCopy)].insert(id); });
  for (size_t need = 0; need < queues_.size(); ++need) {
    // What cannot be mended, as on full disks, is tried less often the more of it there is.
    postponed_until_ += Duration(postponed_[need].size() / 100);
    if (queues_[need].size() < postponed_[need].size()) queues_[need].swap(postponed_[need]);
    queues_[need].merge(postponed_[need]);
    postponed_[need].clear();
  }
  const auto is_leaving = [](const auto& node) { return node->service == Service::kLeaving; };
  if (!sweep_at_ && std::ranges::any_of(nodes_.all(), is_leaving)) SweepAgain();
}

bool Repair::Sweep() {
  if (!sweep_at_ && std::exchange(is_sweep_due_, false)) {
    sweep_at_ = 0;
    slots_being_cleared_ = nodes_.TakeRetiredSlots();
    still_needed_.clear();
  }
  if (!sweep_at_) return false;
  sweep_at_ = blocks_.Sweep(*sweep_at_, kSweptPerSlice);
  if (sweep_at_) return true;
  nodes_.FreeSlots(std::exchange(slots_being_cleared_, {}));
  if (is_sweep_due_ || nodes_.AwaitsReports()) return is_sweep_due_;
  for (const auto& node : nodes_.all()) {
    if (node->service != Service::kLeaving || !node->has_reported || still_needed_.contains(node->slot)) continue;
    server::LogInfo("DataNode {} is decommissioned", node->Name());
    nodes_.SetService(*node, Service::kOut);
  }
  return is_sweep_due_;
}

bool Repair::Work(bool may_command) {
  if (!blocks_.IsLoaded()) return false;
  if (Sweep()) return true;
  if (!may_command || nodes_.AwaitsReports()) return false;
  size_t mended = 0;
  for (size_t need = 0; need < queues_.size(); ++need) {
    auto& queue = queues_[need];
    size_t skipped = 0;
    // Mending changes the queues, so no iterator is kept across it.
    for (auto next = queue.begin(); next != queue.end() && skipped < kMostSkippedPerSlice;) {
      if (++mended > kMendedPerSlice) return true;
      const BlockId id = *next;
      queue.erase(next);
      const Progress progress = Mend(id);
      if (progress == Progress::kLater) postponed_[need].insert(id);
      if (progress == Progress::kSourcesBusy) {
        queue.insert(id);
        ++skipped;
      }
      next = queue.upper_bound(id);
    }
  }
  return false;
}

Repair::Progress Repair::Mend(BlockId id) {
  const std::optional<BlockMap::View> view = blocks_.Find(id);
  Progress progress = Progress::kDone;
  if (view) {
    const Census census = Count(*view);
    const Need need = NeedOf(*view, census);
    if (need != Need::kNone && census.awaits_report) return Progress::kLater;
    if (need != Need::kNone) progress = need == Need::kTidying ? Tidy(*view, census) : Copy(*view, census);
  }
  if (progress == Progress::kDone) moved_from_.erase(id);
  return progress;
}

Repair::Progress Repair::Copy(const BlockMap::View& view, const Census& census) {
  const Block& block = view.row.block;
  Placement::Request request{.block_bytes = block.length, .holders = census.good};
  for (DataNode* target : copies_.TargetsOf(block.id)) request.holders.push_back(target);
  if (request.holders.size() >= census.wanted) return Progress::kDone;
  if (census.sources.empty()) return Progress::kLater;
  NodeList sources;
  std::ranges::copy_if(census.sources, std::back_inserter(sources),
                       [this](const DataNode* source) { return !copies_.IsBusy(*source); });
  if (sources.empty()) return Progress::kSourcesBusy;

  request.count = census.wanted - request.holders.size();
  request.excluded = blocks_.Holders(view, Kind::kDeleting);
  const NodeList targets = placement_.Choose(request);
  for (DataNode* target : targets) {
    const bool only_needs_a_rack = census.good.size() >= view.row.replication;
    if (only_needs_a_rack && target->rack == census.good.front()->rack) return Progress::kLater;
    copies_.Start(block, *placement_.AnyOf(sources), *target, false);
  }
  return targets.size() == request.count ? Progress::kDone : Progress::kLater;
}

Repair::Progress Repair::Tidy(const BlockMap::View& view, const Census& census) {
  const BlockId id = view.row.block.id;
  // A DataNode that is away may come back without its replica, so it does not count here.
  NodeList kept;
  std::ranges::copy_if(census.good, std::back_inserter(kept), &DataNode::IsReachable);
  if (kept.size() < census.wanted) return Progress::kLater;

  const NodeList incoming = copies_.TargetsOf(id);
  for (const BlockMap::Replica& replica : view.replicas) {
    DataNode& node = *nodes_.BySlot(replica.slot);
    if (replica.kind != Kind::kGood && replica.kind != Kind::kDeleting && !Contains(incoming, &node)) {
      blocks_.Delete(id, node);
    }
  }
  const auto moved = moved_from_.find(id);
  DataNode* mover = moved == moved_from_.end() ? nullptr : nodes_.BySlot(moved->second);
  while (kept.size() > view.row.replication) {
    DataNode* surplus = Contains(kept, mover) ? mover : Placement::ChooseSurplus(kept);
    kept.erase(std::ranges::find(kept, surplus));
    blocks_.Delete(id, *surplus);
  }
  return Progress::kDone;
}

}  // namespace sengi::namenode
