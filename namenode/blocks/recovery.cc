#include "namenode/blocks/recovery.h"

#include "server/log.h"

namespace sengi::namenode {
namespace {

using namespace std::chrono_literals;

// After this a phase goes on with those who have answered. If none has, it starts afresh, and waits longer each time:
// the command may have failed, or the disk may be slow.
constexpr Duration kPatienceForAll = 3s;
constexpr Duration kMostExtraPatience = 60s;
constexpr Duration kRetryDelay = 500ms;
// After a start, DataNodes get this long to come back before their replicas are left out.
constexpr Duration kPatienceAtStart = 3s;

Inode Closed(Inode file, std::optional<Block> last) {
  file.writer = nullptr;
  file.blocks.pop_back();
  if (last) file.blocks.push_back(*last);
  return file;
}

}  // namespace

Inode TakenFromWriter(Inode file, int64_t now_millis) {
  file.modified_millis = now_millis;
  if (file.OpenBlock() == nullptr) {
    file.writer = nullptr;
  } else {
    Writer writer = *file.writer;
    writer.client.clear();
    file.SetWriter(std::move(writer));
  }
  return file;
}

void Recovery::OnWriterChanged(InodeId file_id, const Writer* after) {
  if (after != nullptr && after->IsRecovering()) {
    attempts_.try_emplace(file_id);
  } else {
    attempts_.erase(file_id);
  }
}

void Recovery::OnFrozen(const DataNode& node, const cluster::FrozenReplica& replica) {
  const std::optional<BlockMap::View> view = blocks_.Find(replica.block_id());
  const auto found = view ? attempts_.find(view->row.file_id) : attempts_.end();
  if (found == attempts_.end()) return;
  Attempt& attempt = found->second;
  if (attempt.phase != Attempt::Phase::kFreezing || attempt.stamp != replica.recovery_stamp()) return;
  // The replica may be in the folder that has failed, which may yet come back.
  if (replica.state() == cluster::ABSENT && node.load.failed_folders() > 0) return;
  std::erase_if(attempt.answers, [&](const FrozenAnswer& answer) { return answer.node == node.number; });
  attempt.answers.push_back({node.number, replica.generation_stamp(), replica.length(), replica.state()});
}

void Recovery::Work() {
  if (nodes_.AwaitsReports() && uptime_.Now() < kPatienceAtStart) return;
  std::vector<Change> closings;
  for (auto& [file_id, attempt] : attempts_) {
    const Node& file = *space_.cache().Cached(file_id);  // An open file stays in the cache.
    std::optional<Inode> closed = Advance(file.inode, attempt);
    if (!closed) continue;
    server::LogInfo("Recovered {} at {} bytes", PathOf(file), closed->Length());
    closings.push_back({.time_millis = clock_.EpochMillis(), .inode = std::move(*closed)});
  }
  space_.Commit(closings);
}

std::optional<Inode> Recovery::Advance(const Inode& file, Attempt& attempt) {
  switch (attempt.phase) {
    case Attempt::Phase::kIdle:
      if (uptime_.Now() >= attempt.deadline) Freeze(file, attempt);
      return std::nullopt;
    case Attempt::Phase::kFreezing:
      return IsWaitingFor(attempt, attempt.answers.size()) ? std::nullopt : Decide(file, attempt);
    case Attempt::Phase::kFinalizing:
      break;
  }
  const Block recovered{file.blocks.back().id, attempt.stamp, attempt.length};
  const size_t finalized = blocks_.CountFinalized(recovered);
  if (IsWaitingFor(attempt, finalized)) return std::nullopt;
  if (finalized > 0) return Closed(file, recovered);
  RetryLater(attempt);
  return std::nullopt;
}

bool Recovery::IsWaitingFor(const Attempt& attempt, size_t answered) const {
  const size_t reachable = std::ranges::count_if(
      attempt.asked, [this](NodeNumber number) { return nodes_.ByNumber(number)->IsReachable(); });
  return answered < reachable && uptime_.Now() < attempt.deadline + (answered == 0 ? attempt.extra_patience : 0s);
}

void Recovery::RetryLater(Attempt& attempt) const {
  const Duration more = attempt.phase == Attempt::Phase::kIdle ? 0s : attempt.extra_patience / 2 + kRetryDelay;
  attempt = {.deadline = uptime_.Now() + kRetryDelay,
             .extra_patience = std::min(kMostExtraPatience, attempt.extra_patience + more)};
}

void Recovery::Freeze(const Inode& file, Attempt& attempt) {
  NodeNumbers reachable;
  std::ranges::copy_if(file.writer->pipeline, std::back_inserter(reachable), [this](NodeNumber number) {
    return nodes_.ByNumber(number)->IsReachable() && nodes_.ByNumber(number)->has_reported;
  });
  const auto is_wiped = [this](NodeNumber number) { return nodes_.IsDisplaced(*nodes_.ByNumber(number)); };
  if (reachable.empty() && !std::ranges::all_of(file.writer->pipeline, is_wiped)) return RetryLater(attempt);
  attempt = {.phase = Attempt::Phase::kFreezing,
             .deadline = uptime_.Now() + kPatienceForAll,
             .extra_patience = attempt.extra_patience,
             .stamp = history_.Next(History::Counter::kStamp),
             .asked = reachable};
  for (const NodeNumber number : attempt.asked) {
    cluster::FreezeReplica& command = *nodes_.Command(*nodes_.ByNumber(number)).commands.add_freezes();
    command.set_block_id(file.blocks.back().id);
    command.set_recovery_stamp(attempt.stamp);
  }
}

std::optional<Inode> Recovery::Decide(const Inode& file, Attempt& attempt) {
  const Block& block = file.blocks.back();
  std::vector<FrozenAnswer> answers = attempt.answers;
  bool more_may_answer = false;
  for (const NodeNumber number : file.writer->pipeline) {
    if (std::ranges::count(attempt.answers, number, &FrozenAnswer::node) > 0) continue;
    if (const DataNode& silent = *nodes_.ByNumber(number); nodes_.IsDisplaced(silent)) {
      answers.push_back({number, block.stamp, block.length, cluster::DAMAGED});  // Whatever it held is lost.
    } else {
      // Even a dead one may return, and is waited for unless another member can speak for the pipeline.
      more_may_answer |= !silent.is_dead || attempt.answers.empty();
    }
  }
  const RecoveryPlan plan = PlanRecovery(block, *file.writer, answers, more_may_answer);
  switch (plan.action) {
    case RecoveryPlan::Action::kWait:
      RetryLater(attempt);
      return std::nullopt;
    case RecoveryPlan::Action::kDropBlock:
      return Closed(file, std::nullopt);
    case RecoveryPlan::Action::kGiveUp:
      return Closed(file, Block{block.id, block.stamp, plan.length});
    case RecoveryPlan::Action::kFinalize:
      break;
  }
  attempt.phase = Attempt::Phase::kFinalizing;
  attempt.deadline = uptime_.Now() + kPatienceForAll;
  attempt.asked = plan.nodes;
  attempt.length = plan.length;
  for (const NodeNumber number : plan.nodes) {
    cluster::FinalizeReplica& command = *nodes_.Command(*nodes_.ByNumber(number)).commands.add_finalizes();
    command.set_block_id(block.id);
    command.set_recovery_stamp(attempt.stamp);
    command.set_length(plan.length);
  }
  return std::nullopt;
}

}  // namespace sengi::namenode
