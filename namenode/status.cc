#include "namenode/status.h"

#include <algorithm>
#include <map>

namespace sengi::namenode {
namespace {

using Health = BlockMap::Health;
using Service = DataNode::Service;

// In the order of DataNode::Service.
constexpr std::string_view kServiceWords[] = {"In Service", "Decommission In Progress", "Decommissioned"};

bool IsLive(const DataNode& node) { return node.slot != kNoSlot; }

server::DataNodeStatus Describe(const DataNode& node, int64_t now_millis) {
  return {.host = node.address.host_name(),
          .ip = node.address.ip_address(),
          .transfer_port = static_cast<uint16_t>(node.address.transfer_port()),
          .http_port = static_cast<uint16_t>(node.address.http_port()),
          .rack = node.rack,
          .service = kServiceWords[static_cast<size_t>(node.service)],
          .is_live = IsLive(node),
          .is_stale = IsLive(node) && !node.IsReachable(),
          .seconds_since_contact = node.heard_epoch_millis == 0 ? -1 : (now_millis - node.heard_epoch_millis) / 1000,
          .capacity_bytes = node.load.capacity_bytes(),
          .used_bytes = node.load.used_bytes(),
          .remaining_bytes = node.load.remaining_bytes(),
          .blocks = static_cast<uint64_t>(node.block_count),
          .failed_folders = node.load.failed_folders(),
          .read_bytes = node.load.read_bytes(),
          .written_bytes = node.load.written_bytes()};
}

void AddDataNodes(const State& state, server::Status& status) {
  uint64_t live = 0, stale = 0, leaving = 0, retired = 0, writable = 0, deletions = 0;
  uint64_t capacity = 0, used = 0, remaining = 0, transfers = 0, failed_folders = 0;
  const int64_t now_millis = state.clock.EpochMillis();
  for (const auto& node : state.cluster.nodes.all()) {
    if (state.cluster.nodes.IsDisplaced(*node)) continue;
    status.datanodes.push_back(Describe(*node, now_millis));
    if (!IsLive(*node)) continue;
    ++live;
    stale += !node->IsReachable();
    leaving += node->service == Service::kLeaving;
    retired += node->service == Service::kOut;
    writable += node->TakesBlocks() && node->load.remaining_bytes() > 0;
    deletions += node->deletions.size();
    transfers += node->load.active_transfers();
    failed_folders += node->load.failed_folders();
    if (node->service != Service::kIn) continue;
    capacity += node->load.capacity_bytes();
    used += node->load.used_bytes();
    remaining += node->load.remaining_bytes();
  }
  if (writable == 0 && status.obstacle.empty()) status.obstacle = "No DataNode can take new blocks";
  status.metrics.insert(
      status.metrics.end(),
      {{"live_datanodes", "DataNodes that have not been declared dead.", live},
       {"dead_datanodes", "DataNodes that are dead, or unheard of since the start.", status.datanodes.size() - live},
       {"stale_datanodes", "Live DataNodes that do not answer.", stale},
       {"decommissioning_datanodes", "Live DataNodes whose blocks are being moved away.", leaving},
       {"decommissioned_datanodes", "Live DataNodes that may be switched off.", retired},
       {"failed_folders", "Data folders of live DataNodes that do not work.", failed_folders},
       {"active_transfers", "Reads and writes under way on DataNodes.", transfers},
       {"pending_deletion_blocks", "Replicas that DataNodes are yet to be told to delete.", deletions},
       {"capacity_bytes", "The size of the disks of the DataNodes in service.", capacity},
       {"used_bytes", "What replicas take on them.", used},
       {"other_used_bytes", "What other files take on them.", capacity - std::min(capacity, used + remaining)},
       {"remaining_bytes", "What new replicas may take on them.", remaining}});
}

void AddNamespace(const State& state, server::Status& status) {
  const Usage usage = state.space.cache().Cached(kRootId)->TreeUsage();
  const BlockMap& blocks = state.cluster.blocks;
  const auto add = [&](std::string_view name, std::string_view help, auto count) {
    status.metrics.push_back({name, help, static_cast<uint64_t>(count)});
  };
  add("safe_mode", "1 while changes are refused.", state.safe_mode.IsOn());
  add("files_and_directories", "Names in the namespace.", usage.Names());
  add("open_files", "Files that are being written.", state.cluster.leases.open_files().size());
  add("blocks", "Blocks of all files.", blocks.size());
  add("under_replicated_blocks", "Blocks with fewer replicas than their files ask for.",
      blocks.Count(Health::kUnderReplicated));
  add("last_copy_blocks", "Under-replicated blocks with one replica left.", state.cluster.repair.CountAtLastCopy());
  add("corrupt_blocks", "Blocks with a damaged replica.", blocks.CountWithDamage());
  add("missing_blocks", "Blocks with no good replica.", blocks.CountMissing());
  add("missing_unreplicated_blocks", "Missing blocks of files that ask for one replica.",
      blocks.Count(Health::kMissingItsOnlyReplica));
}

void AddCalls(const Driver& driver, server::Status& status) {
  std::map<std::string_view, Driver::Tally> by_name;
  for (const auto& [method, tally] : driver.tallies()) by_name[method->name] = tally;
  for (const auto& [name, tally] : by_name) {
    status.metrics.push_back({"calls_total", "Clients' calls that were answered.", tally.calls, name});
  }
  for (const auto& [name, tally] : by_name) {
    status.metrics.push_back({"failed_calls_total", "Clients' calls that got an error.", tally.failures, name});
  }
}

}  // namespace

server::Status StatusOf(NameNode& namenode) {
  const State& state = namenode.state();
  server::Status status{.safe_mode = state.safe_mode.IsOn() ? state.safe_mode.Explain() : "",
                        .cluster_id = state.space.identity().cluster_id,
                        .block_pool_id = state.space.identity().block_pool_id};
  status.obstacle = status.safe_mode;
  AddNamespace(state, status);
  AddDataNodes(state, status);
  AddCalls(namenode.driver(), status);
  return status;
}

}  // namespace sengi::namenode
