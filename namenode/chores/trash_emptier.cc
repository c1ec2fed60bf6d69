#include "namenode/chores/trash_emptier.h"

#include <fmt/chrono.h>

#include <ctime>

#include "server/log.h"

namespace sengi::namenode {
namespace {

// Stored, so that trash expires on a cluster that never runs for a whole interval.
constexpr std::string_view kEmptiedFact = "trash-emptied-at";
constexpr size_t kMostCheckpointsPerRound = 1000;

// "yyMMddHHmmss", perhaps followed by "-N".
std::optional<int64_t> CheckpointMillis(const std::string& name) {
  constexpr size_t kTimeDigits = 12;
  std::tm time{.tm_isdst = -1};
  const char* end = strptime(name.c_str(), "%y%m%d%H%M%S", &time);
  if (end != name.c_str() + kTimeDigits || (*end != '\0' && *end != '-')) return std::nullopt;
  return int64_t{1000} * std::mktime(&time);
}

Result<> EmptyTrash(Txn& txn, const Node& trash) {
  const std::string new_name = fmt::format("{:%y%m%d%H%M%S}", fmt::localtime(txn.NowMillis() / 1000));
  BOOST_OUTCOME_TRY(const Cache::Page page, txn.List(trash, "", kMostCheckpointsPerRound));
  BOOST_OUTCOME_TRY(const Node* current, txn.Child(trash, "Current"));
  BOOST_OUTCOME_TRY(const Node* namesake, txn.Child(trash, new_name));
  for (const Node* checkpoint : page.children) {
    const std::optional<int64_t> made_millis = CheckpointMillis(checkpoint->inode.name);
    if (made_millis && *made_millis + txn.state.settings.trash_life.count() < txn.NowMillis()) txn.Delete(*checkpoint);
  }
  if (current != nullptr && namesake == nullptr) {
    Inode checkpoint = current->inode;
    checkpoint.name = new_name;
    txn.Put(std::move(checkpoint));
  }
  return Ok();
}

// One home in each run.
Result<> EmptyNextTrash(Txn& txn) {
  BOOST_OUTCOME_TRY(const Node* homes, txn.Child(txn.Root(), "user"));
  if (homes == nullptr || !homes->directory) return Ok();
  std::vector<TreeWalk::Position>& place = txn.progress.walk.stack;
  if (place.empty()) place.push_back({homes->inode.id, ""});
  BOOST_OUTCOME_TRY(const Cache::Page page, txn.List(*homes, place.back().after, 1));
  if (page.children.empty()) return Ok();
  const Node& home = *page.children.front();
  if (home.directory) {
    BOOST_OUTCOME_TRY(const Node* trash, txn.Child(home, ".Trash"));
    if (trash != nullptr && trash->directory) {
      BOOST_OUTCOME_TRY(EmptyTrash(txn, *trash));
    }
  }
  place.back().after = home.inode.name;
  return txn.Yield();
}

}  // namespace

void TrashEmptier::Tick() {
  const int64_t interval_millis = state_.settings.trash_checkpoint_interval.count();
  if (interval_millis == 0 || is_working_ || state_.safe_mode.IsOn()) return;
  const int64_t now_millis = state_.clock.EpochMillis();
  const auto emptied_millis = static_cast<int64_t>(state_.space.Number(kEmptiedFact));
  if (std::abs(now_millis - emptied_millis) < interval_millis) return;
  state_.space.SetNumber(kEmptiedFact, now_millis);
  if (emptied_millis == 0) return;  // The first interval starts now.
  is_working_ = true;
  driver_.Start(EmptyNextTrash, [this](const Result<>& emptied) {
    is_working_ = false;
    if (!emptied) server::LogWarning("The trash was not emptied: {}", emptied.error().Message());
  });
}

}  // namespace sengi::namenode
