#include <algorithm>
#include <map>

#include "fsshell/commands/commands.h"
#include "fsshell/format.h"
#include "fsshell/unicode.h"
#include "fsshell/walk.h"

namespace sengi::fsshell {
namespace {

class Lister {
 public:
  Lister(Shell& shell, const Arguments& arguments)
      : shell_(shell),
        arguments_(arguments),
        only_paths_(arguments.Has("C")),
        for_humans_(arguments.Has("h")),
        hides_unprintable_(arguments.Has("q")),
        shows_policy_(arguments.Has("e")),
        is_recursive_(arguments.Has("R")),
        time_(arguments.Has("u") ? &client::FileStatus::access_time : &client::FileStatus::modification_time) {}

  Result<> ListArgument(const Item& item) {
    if (shows_policy_ && item.fs().IsLocal()) return shell_.Misuse("The local disk has no erasure coding");
    if (arguments_.Has("d") || !item.IsDirectory()) {
      FitColumns({&item, 1});
      return Print(item);
    }
    const bool asks_for_order = arguments_.Has("t") || arguments_.Has("S") || arguments_.Has("r");
    return Walk{.visit = [&](const Item& child) { return Print(child); },
                .on_group = [&](std::span<Item> children) { Prepare(children); },
                .is_recursive = is_recursive_,
                .is_sorted = !is_recursive_ || asks_for_order,
                .only_reads = true}
        .Inside(shell_, item);
  }

 private:
  void Prepare(std::span<Item> children) {
    // With -R, Hadoop takes any flag for an order as one for the order of names.
    if (!is_recursive_) {
      if (!only_paths_) shell_.console().Line("Found {} items", children.size());
      Reorder(children);
    }
    FitColumns(children);
  }

  void Reorder(std::span<Item> children) const {
    const bool by_time = arguments_.Has("t");
    const int64_t sign = arguments_.Has("r") ? 1 : -1;
    if (by_time || arguments_.Has("S")) {
      // Ties stay in the order of their names.
      std::multimap<int64_t, Item> ranked;
      for (Item& item : children) {
        const int64_t key = by_time ? (*item.status).*time_ : static_cast<int64_t>(item.status->length);
        ranked.emplace(sign * key, std::move(item));
      }
      std::ranges::transform(ranked, children.begin(), [](auto& entry) { return std::move(entry.second); });
    } else if (arguments_.Has("r")) {
      std::ranges::reverse(children);
    }
  }

  // Columns only ever widen, from one group to the next too.
  void FitColumns(std::span<const Item> items) {
    policy_width_ = 0;
    for (const Item& item : items) {
      const client::FileStatus& status = *item.status;
      replication_width_ = std::max(replication_width_, fmt::format_int(status.replication).size());
      length_width_ = std::max(length_width_, fmt::format_int(status.length).size());
      owner_width_ = std::max(owner_width_, status.owner.size());
      group_width_ = std::max(group_width_, status.group.size());
      if (shows_policy_) policy_width_ = std::max(policy_width_, PolicyOf(item).size());
    }
  }

  static std::string PolicyOf(const Item& item) {
    const Result<client::ContentSummary> summary = item.fs().Summarize(item.path());
    return summary ? summary.value().erasure_coding_policy : "";
  }

  Result<> Print(const Item& item) {
    if (only_paths_) {
      shell_.console().Line("{}", item.shown);
      return Ok();
    }
    const client::FileStatus& status = *item.status;
    const std::string policy = policy_width_ > 0 ? fmt::format("{:{}} ", PolicyOf(item), policy_width_) : "";
    shell_.console().Line("{}{}{}{:>{}} {:{}} {:{}} {}{:>{}} {} {}", status.IsDirectory() ? 'd' : '-',
                          FormatMode(status.mode), status.has_acl ? '+' : ' ',
                          status.IsFile() ? std::to_string(status.replication) : "-", replication_width_, status.owner,
                          owner_width_, status.group, group_width_, policy,
                          FormatCount(static_cast<int64_t>(status.length), for_humans_), length_width_,
                          MinuteOf(status.*time_), hides_unprintable_ ? HideUnprintable(item.shown) : item.shown);
    return Ok();
  }

  // Neighbours tend to share a second, and the time zone's rules are the dearest part of a line.
  const std::string& MinuteOf(int64_t epoch_millis) {
    if (last_second_ != epoch_millis / 1000) {
      last_second_ = epoch_millis / 1000;
      last_minute_text_ = FormatLocalTime(epoch_millis, "%Y-%m-%d %H:%M");
    }
    return last_minute_text_;
  }

  Shell& shell_;
  const Arguments& arguments_;
  bool only_paths_;
  bool for_humans_;
  bool hides_unprintable_;
  bool shows_policy_;
  bool is_recursive_;
  int64_t client::FileStatus::* time_;
  size_t replication_width_ = 3;
  size_t length_width_ = 10;
  size_t owner_width_ = 1;
  size_t group_width_ = 1;
  size_t policy_width_ = 0;
  std::optional<int64_t> last_second_;
  std::string last_minute_text_;
};

}  // namespace

Result<> Ls(Shell& shell, Arguments& arguments) {
  if (arguments.operands.empty()) arguments.operands = {"."};
  Lister lister(shell, arguments);
  return Walk{.visit = [&](const Item& item) { return lister.ListArgument(item); }, .only_reads = true}.Over(
      shell, arguments.operands);
}

}  // namespace sengi::fsshell
