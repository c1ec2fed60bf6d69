// dfsadmin's -report and -printTopology, whose lines scripts read.

#include <map>

#include "base/text.h"
#include "fsshell/admin/admin_commands.h"
#include "fsshell/format.h"

namespace sengi::fsshell {
namespace {

using client::Admin;
using client::BlockHealth;
using client::DataNodeFilter;
using client::DataNodeReport;

struct Section {
  std::string_view flag;
  std::string_view title;
  std::optional<DataNodeFilter> filter;
};

constexpr Section kSections[] = {
    {"live", "Live", DataNodeFilter::kLive},
    {"dead", "Dead", DataNodeFilter::kDead},
    {"decommissioning", "Decommissioning", DataNodeFilter::kDecommissioning},
    {"enteringmaintenance", "Entering maintenance", DataNodeFilter::kEnteringMaintenance},
    {"inmaintenance", "In maintenance", DataNodeFilter::kInMaintenance},
    {"slownodes", "Slow", std::nullopt},
};

// In the order of AdminState.
constexpr std::string_view kStateWords[] = {"Normal", "Decommission in progress", "Decommissioned",
                                            "Entering maintenance", "In maintenance"};

void PrintBytes(Console& console, std::string_view label, uint64_t bytes) {
  console.Line("{}: {} ({})", label, bytes, FormatSize(static_cast<int64_t>(bytes), 2, "B"));
}

std::string NameOf(const DataNodeReport& node) {
  return fmt::format("{}:{} ({})", node.ip, node.transfer_port, node.host);
}

void PrintNode(Console& console, const DataNodeReport& node) {
  const auto used_percent = [](uint64_t used, uint64_t capacity) {
    return capacity == 0 ? "100.00%" : FormatPercent(used, capacity, 2);
  };
  console.Line("Name: {}\nHostname: {}", NameOf(node), node.host);
  if (node.rack != "/default-rack" && !node.rack.empty()) console.Line("Rack: {}", node.rack);
  console.Line("Decommission Status : {}", kStateWords[static_cast<size_t>(node.admin_state)]);
  PrintBytes(console, "Configured Capacity", node.capacity);
  PrintBytes(console, "DFS Used", node.dfs_used);
  PrintBytes(console, "Non DFS Used", node.non_dfs_used);
  PrintBytes(console, "DFS Remaining", node.remaining);
  console.Line("DFS Used%: {}", used_percent(node.dfs_used, node.capacity));
  console.Line("DFS Remaining%: {}", FormatPercent(node.remaining, node.capacity, 2));
  PrintBytes(console, "Configured Cache Capacity", node.cache_capacity);
  PrintBytes(console, "Cache Used", node.cache_used);
  PrintBytes(console, "Cache Remaining", node.cache_capacity - node.cache_used);
  console.Line("Cache Used%: {}", used_percent(node.cache_used, node.cache_capacity));
  console.Line("Cache Remaining%: {}", FormatPercent(node.cache_capacity - node.cache_used, node.cache_capacity, 2));
  console.Line("Xceivers: {}\nLast contact: {}", node.transfers, FormatJavaDate(node.last_contact_time));
  console.Line("Last Block Report: {}",
               node.last_block_report_time == 0 ? "Never" : FormatJavaDate(node.last_block_report_time));
  console.Line("Num of Blocks: {}\n\n", node.blocks);
}

void PrintQueues(Console& console, const BlockHealth& health) {
  console.Line("\tLow redundancy blocks with highest priority to recover: {}", health.highest_priority_low_redundancy);
  console.Line("\tPending deletion blocks: {}", health.pending_deletion);
}

Result<> PrintTotals(Shell& shell, Admin& admin) {
  BOOST_OUTCOME_TRY(const auto file_system, shell.context().DefaultFileSystem());
  BOOST_OUTCOME_TRY(const client::FsStatus space, file_system->Status());
  BOOST_OUTCOME_TRY(const bool is_in_safe_mode, admin.SafeMode(client::SafeModeAction::kGet));
  BOOST_OUTCOME_TRY(const BlockHealth replicated, admin.ReplicatedBlockHealth());
  BOOST_OUTCOME_TRY(const BlockHealth coded, admin.ErasureCodedBlockHealth());
  Console& console = shell.console();
  if (is_in_safe_mode) console.Line("Safe mode is ON");
  PrintBytes(console, "Configured Capacity", space.capacity);
  PrintBytes(console, "Present Capacity", space.used + space.remaining);
  PrintBytes(console, "DFS Remaining", space.remaining);
  PrintBytes(console, "DFS Used", space.used);
  console.Line("DFS Used%: {}", FormatPercent(space.used, space.used + space.remaining, 2));
  console.Line("Replicated Blocks:\n\tUnder replicated blocks: {}", replicated.low_redundancy);
  console.Line("\tBlocks with corrupt replicas: {}\n\tMissing blocks: {}", replicated.corrupt, replicated.missing);
  console.Line("\tMissing blocks (with replication factor 1): {}", replicated.missing_with_one_replica);
  PrintQueues(console, replicated);
  console.Line("Erasure Coded Block Groups: \n\tLow redundancy block groups: {}", coded.low_redundancy);
  console.Line("\tBlock groups with corrupt internal blocks: {}", coded.corrupt);
  console.Line("\tMissing block groups: {}", coded.missing);
  PrintQueues(console, coded);
  console.Line("\n{:-<49}", "");
  return Ok();
}

}  // namespace

Result<> Report(Shell& shell, Arguments& arguments) {
  BOOST_OUTCOME_TRY(Admin* const admin, AdminOf(shell));
  BOOST_OUTCOME_TRY(PrintTotals(shell, *admin));
  for (const Section& section : kSections) {
    const bool is_asked_for = arguments.Has(section.flag);
    if (!is_asked_for && arguments.FlagCount() > 0) continue;
    const auto nodes = section.filter ? admin->DataNodes(*section.filter) : admin->SlowDataNodes();
    // Apache has the call for slow nodes only since 3.3.5.
    if (!nodes && !is_asked_for && nodes.error().code == Errc::kNoSuchMethod) continue;
    if (!nodes) return nodes.error();
    if (nodes.value().empty() && !is_asked_for) continue;
    shell.console().Line("{} datanodes ({}):\n", section.title, nodes.value().size());
    for (const DataNodeReport& node : nodes.value()) PrintNode(shell.console(), node);
  }
  return Ok();
}

Result<> PrintTopology(Shell& shell, Arguments& /*arguments*/) {
  constexpr std::string_view kServiceWords[] = {"In Service", "Decommission In Progress", "Decommissioned",
                                                "Entering Maintenance", "In Maintenance"};
  BOOST_OUTCOME_TRY(Admin* const admin, AdminOf(shell));
  BOOST_OUTCOME_TRY(const auto nodes, admin->DataNodes(DataNodeFilter::kAll));
  std::map<std::string, std::string> racks;
  for (const DataNodeReport& node : nodes) {
    racks[node.rack] += fmt::format("   {} {}\n", NameOf(node), kServiceWords[static_cast<size_t>(node.admin_state)]);
  }
  for (const auto& [rack, lines] : racks) shell.console().Line("Rack: {}\n{}", rack, lines);
  return Ok();
}

}  // namespace sengi::fsshell
