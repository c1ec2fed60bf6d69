// `hdfs fsck`, from located listings: it needs nothing of the NameNode but the public protocol.

#include <algorithm>
#include <map>
#include <set>

#include "base/clock.h"
#include "fsshell/admin/admin_commands.h"
#include "fsshell/admin/block_census.h"
#include "fsshell/expand.h"
#include "fsshell/format.h"

namespace sengi::fsshell {
namespace {

using client::AdminState;
using client::BlockLocation;
using client::FileStatus;

// "blk_7" of "pool:blk_7_1001".
std::string_view ShortNameOf(const BlockLocation& block) {
  const std::string_view name = std::string_view(block.name).substr(block.name.rfind(':') + 1);
  return name.substr(0, name.rfind('_'));
}

bool IsLost(const BlockLocation& block) { return !block.is_being_written && (block.is_corrupt || block.hosts.empty()); }

class Checker {
 public:
  Checker(Console& console, const Arguments& flags, client::FileSystem& file_system)
      : console_(console), flags_(flags), file_system_(file_system), shows_files_(flags.Has("files")) {}

  Result<> LearnCluster() {
    BOOST_OUTCOME_TRY(client::Admin* const admin, file_system_.Administer());
    BOOST_OUTCOME_TRY(const client::ServerDefaults defaults, file_system_.Defaults());
    census_.default_replication = defaults.replication;
    const auto report = admin->DataNodes(client::DataNodeFilter::kLive);
    // Apache tells only superusers. Others learn of the DataNodes that hold their blocks.
    if (!report && report.error().code == Errc::kAccessDenied && !flags_.Has("delete")) return Ok();
    BOOST_OUTCOME_TRY(const auto nodes, report);
    for (const client::DataNodeReport& node : nodes) {
      Meet(fmt::format("{}:{}", node.ip, node.transfer_port), node.rack, node.admin_state);
    }
    if (!flags_.Has("delete")) return Ok();
    // Every block looks lost while the DataNodes are away.
    BOOST_OUTCOME_TRY(const bool is_in_safe_mode, admin->SafeMode(client::SafeModeAction::kGet));
    if (!nodes.empty() && !is_in_safe_mode) return Ok();
    return Fail(Errc::kSafeMode, "-delete is refused while {}",
                nodes.empty() ? "no DataNode is live" : "safe mode is on");
  }

  // Calls `visit` for each file at or below the directory or file, and counts the rest.
  Result<> ForEachFile(const FileStatus& top, const std::function<Result<>(const FileStatus&)>& visit) {
    if (top.IsDirectory()) {
      ++census_.directories;
      if (shows_files_) console_.Line("{} <dir>", top.path);
    }
    const auto on_entry = [&](FileStatus&& entry) -> Result<> {
      if (entry.IsFile()) return visit(entry);
      if (entry.IsDirectory()) return ForEachFile(entry, visit);
      ++census_.symlinks;
      if (shows_files_) console_.Line("{} <symlink>", entry.path);
      return Ok();
    };
    const Result<> listed = file_system_.ForEachEntry(top.path, on_entry, true);
    // It was deleted meanwhile.
    return !listed && listed.error().code == Errc::kNotFound ? Ok() : listed;
  }

  Result<> CheckFile(const FileStatus& file) {
    if (file.is_erasure_coded) {
      ++census_.erasure_coded_files;
      return Ok();
    }
    const bool is_skipped = file.is_open && !flags_.Has("openforwrite");
    ++(is_skipped ? census_.open_files : census_.files);
    (is_skipped ? census_.open_bytes : census_.bytes) += file.length;
    (is_skipped ? census_.open_blocks : census_.blocks) += file.blocks.size();
    if (is_skipped) return Ok();
    if (shows_files_ || file.is_open) {
      console_.Text(fmt::format("{} {} bytes, replicated: replication={}, {} block(s){}: ", file.path, file.length,
                                file.replication, file.blocks.size(), file.is_open ? ", OPENFORWRITE" : ""));
    }
    const BlockCensus before = census_;
    std::string block_lines;
    for (size_t i = 0; i < file.blocks.size(); ++i) block_lines += CheckBlock(file, i);
    const bool is_damaged = std::ranges::any_of(file.blocks, IsLost);
    PrintLoss(file, "MISSING", census_.missing_blocks - before.missing_blocks,
              census_.missing_bytes - before.missing_bytes);
    PrintLoss(file, "CORRUPT", census_.corrupt_blocks - before.corrupt_blocks,
              census_.corrupt_bytes - before.corrupt_bytes);
    const bool has_remarks = census_.under_replicated_blocks != before.under_replicated_blocks ||
                             census_.misplaced_blocks != before.misplaced_blocks;
    if (shows_files_ && !is_damaged && !has_remarks) console_.Line(" OK");
    if (shows_files_ && flags_.Has("blocks")) console_.Line("{}", block_lines);
    census_.damaged_files += is_damaged ? 1 : 0;
    if (is_damaged && !file.is_open && flags_.Has("delete")) {
      BOOST_OUTCOME_TRY(file_system_.Delete(file.path, false));
    }
    return Ok();
  }

  [[nodiscard]] const BlockCensus& census() const { return census_; }

 private:
  void Meet(const std::string& address, const std::string& rack, AdminState state) {
    states_.try_emplace(address, state);
    racks_.insert(rack);
    census_.datanodes = states_.size();
    census_.racks = racks_.size();
  }

  // Returns the block's line for -blocks.
  std::string CheckBlock(const FileStatus& file, size_t index) {
    const BlockLocation& block = file.blocks[index];
    const std::string line = fmt::format("{}. {} len={}", index, block.name, block.length);
    if (block.is_being_written) {
      return fmt::format("\nUnder Construction Block:\n{} Expected_repl={}{}", line, block.hosts.size(), Places(block));
    }
    census_.expected_replicas += file.replication;
    if (block.is_corrupt) {
      ++census_.corrupt_blocks;
      census_.corrupt_bytes += block.length;
      console_.Line("\n{}: CORRUPT blockpool {} block {}", file.path, block.name.substr(0, block.name.rfind(':')),
                    ShortNameOf(block));
      return fmt::format("{} Live_repl=0{}\n", line, Places(block));
    }
    if (block.hosts.empty()) {
      ++census_.missing_blocks;
      census_.missing_bytes += block.length;
      return line + " MISSING!\n";
    }
    return fmt::format("{} Live_repl={}{}\n", line, CheckReplicas(file, block), Places(block));
  }

  // Returns the count of those on DataNodes in service.
  size_t CheckReplicas(const FileStatus& file, const BlockLocation& block) {
    for (size_t i = 0; i < block.addresses.size(); ++i) Meet(block.addresses[i], block.racks[i], AdminState::kNormal);
    const auto count_in = [&](AdminState state) -> size_t {
      return std::ranges::count(block.addresses, state, [&](const std::string& address) { return states_[address]; });
    };
    const size_t total = block.addresses.size();
    const size_t live = count_in(AdminState::kNormal);
    const size_t decommissioned = count_in(AdminState::kDecommissioned);
    const size_t decommissioning = count_in(AdminState::kDecommissioning);
    const std::string subject = shows_files_ ? "" : fmt::format("\n{}: ", file.path);
    ++census_.replicated_blocks;
    census_.replicas += total;
    census_.decommissioned_replicas += decommissioned;
    census_.decommissioning_replicas += decommissioning;
    census_.over_replicated_blocks += live > file.replication ? 1 : 0;
    if (total < file.replication) {
      ++census_.under_replicated_blocks;
      census_.missing_replicas += file.replication - total;
      console_.Line(
          "{} Under replicated {}. Target Replicas is {} but found {} live replica(s), {} decommissioned replica(s), "
          "{} decommissioning replica(s).",
          subject, block.name, file.replication, live, decommissioned, decommissioning);
    }
    if (census_.racks > 1 && file.replication > 1 && std::set(block.racks.begin(), block.racks.end()).size() < 2) {
      ++census_.misplaced_blocks;
      console_.Line(
          "{} Replica placement policy is violated for {}. Block should be additionally replicated on 1 more "
          "rack(s). Total number of racks in the cluster: {}",
          subject, block.name, census_.racks);
    }
    return live;
  }

  [[nodiscard]] std::string Places(const BlockLocation& block) const {
    if (!flags_.Has("locations") && !flags_.Has("racks")) return "";
    std::vector<std::string> places;
    for (size_t i = 0; i < block.addresses.size(); ++i) {
      places.push_back(flags_.Has("racks")
                           ? fmt::format("{}/{}", block.racks[i], block.addresses[i])
                           : fmt::format("DatanodeInfoWithStorage[{},{},DISK]", block.addresses[i], block.hosts[i]));
    }
    return fmt::format("  [{}]", fmt::join(places, ", "));
  }

  void PrintLoss(const FileStatus& file, std::string_view kind, uint64_t blocks, uint64_t bytes) {
    if (blocks == 0) return;
    const std::string loss = fmt::format(" {} {} blocks of total size {} B", kind, blocks, bytes);
    console_.Text(shows_files_ ? loss + '\n' : fmt::format("\n{}:{}.", file.path, loss));
  }

  Console& console_;
  const Arguments& flags_;
  client::FileSystem& file_system_;
  bool shows_files_;
  std::map<std::string, AdminState> states_;
  std::set<std::string> racks_;
  BlockCensus census_;
};

Result<> ListLostBlocks(Shell& shell, Checker& checker, const Item& top) {
  uint64_t count = 0;
  BOOST_OUTCOME_TRY(checker.ForEachFile(*top.status, [&](const FileStatus& file) {
    for (const BlockLocation& block : file.blocks) {
      if (!IsLost(block)) continue;
      if (count++ == 0) shell.console().Line("The list of corrupt blocks under path '{}' are:", top.path());
      shell.console().Line("{}\t{}", ShortNameOf(block), file.path);
    }
    return Ok();
  }));
  shell.console().Line("The filesystem under path '{}' has {} CORRUPT blocks", top.path(), count);
  if (count > 0) shell.Answer(kMisuseStatus);
  return Ok();
}

Result<> Fsck(Shell& shell, Arguments& arguments) {
  for (const std::string& word : arguments.operands) {
    if (word.starts_with('-')) return shell.Misuse("Illegal option " + word);
  }
  if (arguments.operands.size() > 1)
    return shell.Misuse(fmt::format("can only operate on one path at a time '{}'", arguments.operands[1]));
  if (arguments.operands.empty() && arguments.FlagCount() == 0) return shell.Misuse("Name a path");
  BOOST_OUTCOME_TRY(const Item top, LiteralItem(shell, arguments.operands.empty() ? "/" : arguments.operands[0]));
  if (!top.status) return Fail(Errc::kNotFound, "Path '{}' does not exist", top.path());
  Console& console = shell.console();
  Checker checker(console, arguments, top.fs());
  if (arguments.Has("list-corruptfileblocks")) return ListLostBlocks(shell, checker, top);
  BOOST_OUTCOME_TRY(checker.LearnCluster());
  const int64_t start = SystemClock().EpochMillis();
  console.Line("FSCK started by {} (auth:SIMPLE) for path {} at {}\n", top.fs().User(), top.path(),
               FormatJavaDate(start));
  BOOST_OUTCOME_TRY(checker.ForEachFile(*top.status, [&](const FileStatus& file) { return checker.CheckFile(file); }));
  checker.census().Print(console);
  const int64_t end = SystemClock().EpochMillis();
  const bool is_healthy = checker.census().IsHealthy();
  console.Line("FSCK ended at {} in {} milliseconds\n\n", FormatJavaDate(end), end - start);
  console.Line("The filesystem under path '{}' is {}", top.path(), is_healthy ? "HEALTHY" : "CORRUPT");
  if (!is_healthy) shell.Answer(1);
  return Ok();
}

}  // namespace

const Command& FsckCommand() {
  static constexpr Command kCommand{
      "fsck",
      Fsck,
      {"files~ blocks~ locations~ racks~ openforwrite~ delete~ list-corruptfileblocks~ showprogress~ "
       "includeSnapshots~"},
      "<path> [-list-corruptfileblocks | [-delete] [-openforwrite] [-files [-blocks [-locations | -racks]]]]",
      "Checks that each block at and below the path has its replicas, and exits with 1 if one has none.\n"
      "-files  lists each file; -blocks adds its blocks, and -locations or -racks their DataNodes\n"
      "-openforwrite  also checks the files that are being written\n"
      "-list-corruptfileblocks  only lists the lost blocks and their files\n"
      "-delete  deletes the files that have a lost block, for good"};
  return kCommand;
}

}  // namespace sengi::fsshell
