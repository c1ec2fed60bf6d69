#include <fnmatch.h>

#include <algorithm>

#include "base/address.h"
#include "base/text.h"
#include "base/version.h"
#include "web/json.h"
#include "web/monitoring/reports.h"

namespace sengi::web {
namespace {

using server::DataNodeStatus;
using server::Status;

struct Bean {
  std::string_view name;
  std::vector<Json::Member> attributes;
};

// The beans that have the attribute, the attribute, and its metric.
struct Counted {
  std::string_view beans;
  std::string_view attribute;
  std::string_view metric;
};

constexpr std::string_view kBoth = "FSNamesystem FSNamesystemState";
constexpr Counted kCounted[] = {
    {kBoth, "BlocksTotal", "blocks"},
    {kBoth, "CapacityRemaining", "remaining_bytes"},
    {kBoth, "CapacityTotal", "capacity_bytes"},
    {kBoth, "CapacityUsed", "used_bytes"},
    {kBoth, "FilesTotal", "files_and_directories"},
    {kBoth, "LowRedundancyBlocks", "under_replicated_blocks"},
    {kBoth, "NumDeadDataNodes", "dead_datanodes"},
    {kBoth, "NumDecomLiveDataNodes", "decommissioned_datanodes"},
    {kBoth, "NumDecommissioningDataNodes", "decommissioning_datanodes"},
    {kBoth, "NumLiveDataNodes", "live_datanodes"},
    {kBoth, "PendingDeletionBlocks", "pending_deletion_blocks"},
    {kBoth, "TotalLoad", "active_transfers"},
    {kBoth, "UnderReplicatedBlocks", "under_replicated_blocks"},
    {kBoth, "VolumeFailuresTotal", "failed_folders"},
    {"FSNamesystemState", "NumStaleDataNodes", "stale_datanodes"},
    {"FSNamesystem", "CapacityUsedNonDFS", "other_used_bytes"},
    {"FSNamesystem", "CorruptBlocks", "corrupt_blocks"},
    {"FSNamesystem", "MissingBlocks", "missing_blocks"},
    {"FSNamesystem", "MissingReplOneBlocks", "missing_unreplicated_blocks"},
    {"FSNamesystem", "NumFilesUnderConstruction", "open_files"},
    {"FSNamesystem", "StaleDataNodes", "stale_datanodes"},
    {"NameNodeInfo", "BlockPoolUsedSpace", "used_bytes"},
    {"NameNodeInfo", "Free", "remaining_bytes"},
    {"NameNodeInfo", "NonDfsUsedSpace", "other_used_bytes"},
    {"NameNodeInfo", "NumberOfMissingBlocks", "missing_blocks"},
    {"NameNodeInfo", "NumberOfMissingBlocksWithReplicationFactorOne", "missing_unreplicated_blocks"},
    {"NameNodeInfo", "Total", "capacity_bytes"},
    {"NameNodeInfo", "TotalBlocks", "blocks"},
    {"NameNodeInfo", "Used", "used_bytes"},
    {"DataNodeActivity", "BlocksRead", "block_reads_total"},
    {"DataNodeActivity", "BlocksWritten", "block_writes_total"},
    {"DataNodeActivity", "BytesRead", "read_bytes_total"},
    {"DataNodeActivity", "BytesWritten", "written_bytes_total"},
    {"DataNodeActivity", "VolumeFailures", "failed_folders"},
    {"DataNodeInfo", "XceiverCount", "active_transfers"},
    {"FSDatasetState", "Capacity", "capacity_bytes"},
    {"FSDatasetState", "DfsUsed", "used_bytes"},
    {"FSDatasetState", "NumFailedVolumes", "failed_folders"},
    {"FSDatasetState", "Remaining", "remaining_bytes"},
};

// Apache gives it as JSON inside a string.
std::string DescribeNodes(const Status& status, bool (*is_wanted)(const DataNodeStatus&)) {
  Json nodes = Json::Object();
  for (const DataNodeStatus& node : status.datanodes) {
    if (!is_wanted(node)) continue;
    nodes.Add(HostPort{node.host, node.transfer_port}.ToString(),
              Json::Object({{"infoAddr", HostPort{node.ip, node.http_port}.ToString()},
                            {"xferaddr", HostPort{node.ip, node.transfer_port}.ToString()},
                            {"location", node.rack},
                            {"lastContact", node.seconds_since_contact},
                            {"adminState", node.service},
                            {"capacity", node.capacity_bytes},
                            {"used", node.used_bytes},
                            {"usedSpace", node.used_bytes},
                            {"remaining", node.remaining_bytes},
                            {"numBlocks", node.blocks},
                            {"volfails", node.failed_folders}}));
  }
  return std::move(nodes).text();
}

std::vector<Bean> NameNodeBeans(const Monitor& monitor, const Status& status) {
  const auto percent = [&](std::string_view metric) {
    return 100 * static_cast<double>(status.Sum(metric)) / std::max<double>(1, status.Sum("capacity_bytes"));
  };
  return {{"FSNamesystem", {{"tag.HAState", "active"}}},
          {"FSNamesystemState", {{"FSState", status.safe_mode.empty() ? "Operational" : "safeMode"}}},
          {"NameNodeStatus", {{"State", "active"}, {"NNRole", "NameNode"}, {"SecurityEnabled", false}}},
          {"NameNodeInfo",
           {{"Version", kVersion},
            {"SoftwareVersion", kVersion},
            {"ClusterId", status.cluster_id},
            {"BlockPoolId", status.block_pool_id},
            {"NNStartedTimeInMillis", monitor.started_epoch_millis()},
            {"Safemode", status.safe_mode.empty() ? "" : "Safe mode is ON. " + status.safe_mode},
            {"UpgradeFinalized", true},
            {"PercentUsed", percent("used_bytes")},
            {"PercentRemaining", percent("remaining_bytes")},
            {"LiveNodes", DescribeNodes(status, [](const DataNodeStatus& node) { return node.is_live; })},
            {"DeadNodes", DescribeNodes(status, [](const DataNodeStatus& node) { return !node.is_live; })},
            {"DecomNodes", DescribeNodes(status, [](const DataNodeStatus& node) {
               return node.service.ends_with("In Progress");
             })}}}};
}

std::vector<Bean> DataNodeBeans(const Monitor& monitor) {
  return {{"DataNodeActivity", {}},
          {"FSDatasetState", {}},
          {"DataNodeInfo",
           {{"Version", kVersion},
            {"SoftwareVersion", kVersion},
            {"SecurityEnabled", false},
            {"DNStartedTimeInMillis", monitor.started_epoch_millis()}}}};
}

// As JMX matches object names: the properties in any order, and all of them unless the pattern has a bare "*".
bool Matches(std::string_view pattern, std::string_view service, std::string_view name) {
  const auto fits = [](std::string_view glob, const std::string& text) {
    return ::fnmatch(std::string(glob).c_str(), text.c_str(), 0) == 0;
  };
  if (pattern.empty()) return true;
  const size_t colon = pattern.find(':');
  if (colon == std::string_view::npos || !fits(pattern.substr(0, colon), "Hadoop")) return false;
  const std::vector<std::string_view> properties = Split(pattern.substr(colon + 1), ',');
  return (properties.size() == 2 || std::ranges::count(properties, "*") > 0) &&
         std::ranges::all_of(properties, [&](std::string_view property) {
           return fits(property, fmt::format("service={}", service)) || fits(property, fmt::format("name={}", name));
         });
}

// Health checks often grep this page, for a line such as `"NumLiveDataNodes" : 1,`. So it is laid out as Apache's is.
void AppendLine(std::string& bean, std::string_view name, const Json& value) {
  bean += fmt::format("{}\n    {} : {}", bean.empty() ? "" : ",", Json(name).text(), value.text());
}

}  // namespace

Response JmxReport(const Monitor& monitor, const Status& status, std::string_view pattern) {
  const bool is_namenode = monitor.role() == Role::kNameNode;
  const std::string_view service = is_namenode ? "NameNode" : "DataNode";
  const size_t mark = pattern.find("::");
  const std::string_view only = mark == std::string_view::npos ? "" : pattern.substr(mark + 2);
  std::string beans;
  for (Bean& bean : is_namenode ? NameNodeBeans(monitor, status) : DataNodeBeans(monitor)) {
    if (!Matches(pattern.substr(0, mark), service, bean.name)) continue;
    for (const Counted& row : kCounted) {
      if (std::ranges::count(Split(row.beans, ' '), bean.name) == 0) continue;
      bean.attributes.emplace_back(row.attribute, status.Sum(row.metric));
    }
    std::string lines;
    AppendLine(lines, "name", fmt::format("Hadoop:service={},name={}", service, bean.name));
    AppendLine(lines, "modelerType", bean.name);
    for (const auto& [name, value] : bean.attributes) {
      if (only.empty() || name == only) AppendLine(lines, name, value);
    }
    beans += fmt::format("{} {{{}\n  }}", beans.empty() ? "" : ",", lines);
  }
  return {.content_type = kJsonType, .body = fmt::format("{{\n  \"beans\" : [{} ]\n}}", beans)};
}

}  // namespace sengi::web
