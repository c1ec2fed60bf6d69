#include "namenode/blocks/block_manager.h"

#include "server/log.h"

namespace sengi::namenode {

BlockManager::BlockManager(Namespace& space, History& history, const Settings& settings, const Clock& clock,
                           const Uptime& uptime, Poster post, Events events)
    : nodes(space, settings, clock, uptime),
      placement(nodes),
      blocks(nodes, uptime),
      copies(nodes, uptime),
      repair(blocks, nodes, placement, copies, uptime),
      balancer(blocks, nodes, copies),
      leases(uptime),
      recovery(space, history, blocks, nodes, clock, uptime),
      space_(space),
      history_(history),
      settings_(settings),
      clock_(clock),
      post_(std::move(post)),
      events_(std::move(events)) {
  const auto on_membership_changed = [this] {
    repair.SweepAgain();
    events_.on_news(kEveryTopic);
    WorkSoon();
  };
  nodes.SetEvents({.on_membership_changed = on_membership_changed, .on_commands = events_.on_commands});
}

void BlockManager::OnBlockPut(const Inode& file, const Block& block) { blocks.Put(file, block); }

void BlockManager::OnBlockFreed(BlockId id) {
  blocks.Free(id);
  events_.on_news(id);
}

void BlockManager::OnWriterChanged(InodeId file_id, const Writer* before, const Writer* after) {
  leases.OnWriterChanged(file_id, before, after);
  recovery.OnWriterChanged(file_id, after);
  if (after == nullptr) events_.on_news(file_id);
  if (after != nullptr && after->IsRecovering()) WorkSoon();
}

Result<> BlockManager::ApplyReport(DataNode& node, const cluster::ReportRequest& report) {
  const int count = report.block_ids_size();
  if (report.generation_stamps_size() != count || report.lengths_size() != count || report.states_size() != count) {
    return Fail(Errc::kInvalidArgument, "the lists of a report differ in length");
  }
  if (report.has_load()) nodes.Hear(node, report.load());
  for (int i = 0; i < count; ++i) {
    const ReportedReplica replica{{report.block_ids(i), report.generation_stamps(i), report.lengths(i)},
                                  report.states(i)};
    if (replica.state != cluster::ABSENT) history_.CheckReplica(replica.block.id);
    if (replica.state == cluster::DAMAGED) {
      server::LogWarning("The replica of blk_{} on {} is damaged", replica.block.id, node.Name());
    }
    blocks.Report(node, replica);
    if (replica.state == cluster::FINALIZED) repair.OnReplicaArrived(replica.block.id, node);
    events_.on_news(replica.block.id);
  }
  for (const cluster::FrozenReplica& replica : report.frozen()) recovery.OnFrozen(node, replica);
  for (const BlockId id : report.failed_copies()) repair.OnCopyFailed(id, node);
  if (report.ends_full_report()) {
    nodes.FinishReport(node);
    nodes.Command(node);  // Deletions wait for this.
  }
  WorkSoon();
  return Ok();
}

void BlockManager::Tick() {
  nodes.Tick();
  repair.Tick();
  if (events_.may_change()) ExpireLeases();
  WorkSoon();
}

void BlockManager::ExpireLeases() {
  std::vector<Change> changes;
  for (const InodeId id : leases.FilesOfLeasesOlderThan(settings_.lease_hard_limit)) {
    const Node& file = *space_.cache().Cached(id);
    server::LogInfo("The lease of {} on {} has expired", file.inode.writer->client, PathOf(file));
    const int64_t now_millis = clock_.EpochMillis();
    changes.push_back({.time_millis = now_millis, .inode = TakenFromWriter(file.inode, now_millis)});
  }
  space_.Commit(changes);
}

void BlockManager::WorkSoon() {
  if (std::exchange(is_work_posted_, true)) return;
  post_([this] {
    is_work_posted_ = false;
    const bool may_change = events_.may_change();
    if (may_change) recovery.Work();
    if (repair.Work(may_change)) WorkSoon();
  });
}

}  // namespace sengi::namenode
