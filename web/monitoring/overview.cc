#include "base/address.h"
#include "base/version.h"
#include "web/json.h"
#include "web/monitoring/reports.h"

namespace sengi::web {
namespace {

Json DescribeNode(const server::DataNodeStatus& node) {
  return Json::Object({{"name", HostPort{node.host, node.transfer_port}.ToString()},
                       {"rack", node.rack},
                       {"service", node.service},
                       {"isLive", node.is_live},
                       {"isStale", node.is_stale},
                       {"secondsSinceContact", node.seconds_since_contact},
                       {"capacity", node.capacity_bytes},
                       {"used", node.used_bytes},
                       {"remaining", node.remaining_bytes},
                       {"blocks", node.blocks},
                       {"failedFolders", node.failed_folders}});
}

Json DescribeSample(const Sample& sample) {
  return Json::Object({{"time", sample.epoch_millis},
                       {"calls", sample.calls},
                       {"read", sample.read_bytes},
                       {"written", sample.written_bytes},
                       {"used", sample.used_bytes}});
}

}  // namespace

Response OverviewReport(const Monitor& monitor, const server::Status& status) {
  Json metrics = Json::Object();
  for (const server::Metric& metric : status.metrics) {
    if (metric.method.empty()) metrics.Add(metric.name, metric.value);
  }
  return JsonResponse(Json::Object({{"version", kVersion},
                                    {"clusterId", status.cluster_id},
                                    {"started", monitor.started_epoch_millis()},
                                    {"obstacle", status.obstacle},
                                    {"metrics", metrics},
                                    {"datanodes", Json::Array(status.datanodes, DescribeNode)},
                                    {"history", Json::Array(monitor.History(), DescribeSample)}}));
}

}  // namespace sengi::web
