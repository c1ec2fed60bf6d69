#include "namenode/chores/reaper.h"

#include "server/log.h"

namespace sengi::namenode {
namespace {

constexpr size_t kEntriesPerSlice = 1000;

// Removes a directory's entries up to the first that has entries of its own, and goes into that.
Result<> ReapSlice(Txn& txn) {
  if (txn.state.space.IsBehind()) return txn.WaitFor(kLimboId);
  std::vector<TreeWalk::Position>& stack = txn.progress.walk.stack;
  if (stack.empty()) stack.push_back({kLimboId, ""});
  BOOST_OUTCOME_TRY(const Node* directory, txn.ByIdEvenIfDeleted(stack.back().directory_id));
  if (directory == nullptr) return Fail(Errc::kCorrupt, "directory {} is not indexed", stack.back().directory_id);
  BOOST_OUTCOME_TRY(const Cache::Page page, txn.List(*directory, stack.back().after, kEntriesPerSlice));
  for (const Node* child : page.children) {
    if (child->directory && child->directory->child_count > 0) {
      stack.push_back({child->inode.id, ""});
      return txn.Yield();
    }
    stack.back().after = child->inode.name;
    txn.Delete(*child);
  }
  if (!page.has_more) stack.pop_back();
  return stack.empty() ? Ok() : txn.Yield();
}

}  // namespace

void Reaper::Poke() {
  if (is_working_ || state_.safe_mode.IsOn() || state_.space.cache().Cached(kLimboId)->directory->child_count == 0)
    return;
  is_working_ = true;
  driver_.Start(ReapSlice, [this](const Result<>& reaped) {
    is_working_ = false;
    if (reaped) return Poke();
    if (reaped.error().code != Errc::kSafeMode && !std::exchange(has_complained_, true)) {
      server::LogError("A deleted tree cannot be freed: {}", reaped.error().Message());
    }
  });
}

}  // namespace sengi::namenode
