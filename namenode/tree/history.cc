#include "namenode/tree/history.h"

#include "server/log.h"

namespace sengi::namenode {
namespace {

struct CounterFact {
  std::string_view name;
  uint64_t first;  // As in Apache.
};
constexpr CounterFact kCounterFacts[] = {
    {"limit/inode", kRootId + 1}, {"limit/block", (uint64_t{1} << 30) + 1}, {"limit/stamp", 1001}};
constexpr uint64_t kRangeSize = 4096;
// More ids than the lost part of a history is likely to have used. DataNodes' reports cover the rest.
constexpr uint64_t kJumpAfterLoss = uint64_t{1} << 30;

// A run is named by the time of its start, and its fact holds the last commit before it.
constexpr std::string_view kRunPrefix = "run/";
constexpr std::string_view kLastRunFact = "last-run";
constexpr std::string_view kForgivenRunsFact = "forgiven-runs-before";
constexpr std::string_view kLostBlocksFact = "lost-blocks-below";
constexpr std::string_view kAcceptsLossFact = "accepts-loss";
constexpr ptrdiff_t kRunsRemembered = 1000;

std::string RunFact(uint64_t run) { return fmt::format("{}{:016x}", kRunPrefix, run); }

}  // namespace

History::History(Namespace& space, const Clock& clock)
    : space_(space), lost_blocks_below_(space.Number(kLostBlocksFact)) {
  for (size_t i = 0; i < ranges_.size(); ++i) {
    ranges_[i].next = ranges_[i].limit = space.Number(kCounterFacts[i].name, kCounterFacts[i].first);
  }
  run_ = std::max<uint64_t>(clock.EpochMillis(), space.Number(kLastRunFact) + 1);
  const Sequence last_commit = space.Latest();
  space.SetNumber(RunFact(run_), last_commit);
  space.SetNumber(kLastRunFact, run_);
  if (space.facts().contains(kAcceptsLossFact)) {
    AcceptLoss();
    space.SetFact(kAcceptsLossFact, "");
  }

  const auto oldest = space.facts().lower_bound(kRunPrefix);
  if (std::distance(oldest, space.facts().find(RunFact(run_))) >= kRunsRemembered) {
    const std::string name = oldest->first;
    const uint64_t forgotten = std::stoull(name.substr(kRunPrefix.size()), nullptr, 16);
    space.SetNumber(kForgivenRunsFact, std::max(space.Number(kForgivenRunsFact), forgotten + 1));
    space.SetFact(name, "");
  }
}

void History::Reserve(Counter counter, uint64_t from) {
  RangeOf(counter) = {from, from + kRangeSize};
  space_.SetNumber(kCounterFacts[static_cast<size_t>(counter)].name, RangeOf(counter).limit);
  reserved_at_ = space_.Latest();
}

uint64_t History::Next(Counter counter) {
  Range& range = RangeOf(counter);
  if (range.next == range.limit) Reserve(counter, range.next);
  return range.next++;
}

void History::CheckMark(uint64_t run, Sequence sequence) {
  if (run == 0 || run < space_.Number(kForgivenRunsFact)) return;
  if (const auto known = space_.facts().find(RunFact(run)); known != space_.facts().end()) {
    if (sequence <= (run == run_ ? space_.Durable() : space_.Number(std::next(known)->first))) return;
  }
  if (!std::exchange(is_in_doubt_, true)) {
    server::LogError("A DataNode has seen commit {} of run {}, which this namespace lacks", sequence, run);
  }
}

void History::CheckReplica(BlockId id, uint64_t stamp) {
  for (const auto& [counter, number] : {std::pair(Counter::kBlock, id), std::pair(Counter::kStamp, stamp)}) {
    if (WasGiven(counter, number)) continue;
    Reserve(counter, number + 1);
    if (!std::exchange(is_in_doubt_, true)) {
      server::LogError("A DataNode holds blk_{}_{}, which this namespace never gave out", id, stamp);
    }
  }
}

RowBatch History::AcceptanceOfLoss() {
  RowBatch rows;
  rows.Put(KeyOf(Table::kFacts, kAcceptsLossFact), "yes");
  return rows;
}

void History::AcceptLoss() {
  for (const Counter counter : {Counter::kInode, Counter::kBlock, Counter::kStamp}) {
    Reserve(counter, RangeOf(counter).limit + kJumpAfterLoss);
  }
  lost_blocks_below_ = RangeOf(Counter::kBlock).next;
  space_.SetNumber(kLostBlocksFact, lost_blocks_below_);
  space_.SetNumber(kForgivenRunsFact, run_);
  is_in_doubt_ = false;
}

}  // namespace sengi::namenode
