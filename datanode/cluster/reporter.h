#pragma once

#include <chrono>
#include <cstdint>

#include "datanode/cluster/node_parts.h"
#include "wire/rpc_connection.h"

namespace sengi::cluster {
class Load;
class ReportRequest;
}  // namespace sengi::cluster

namespace sengi::datanode {

void DescribeLoad(const NodeParts& parts, cluster::Load& load);

// One session's reports and heartbeats. A change is reported at once; those that come during a call share the next.
class Reporter {
 public:
  Reporter(const NodeParts& parts, wire::RpcConnection& namenode, std::chrono::milliseconds heartbeat_interval);

  Result<> SendFullReport();
  // Returns only with an error, which ends the session.
  Result<> KeepReporting();

 private:
  Result<> Send(cluster::ReportRequest& report);
  Result<> SendNews(const ReportQueue::News& news);
  Result<> SendHeartbeatIfDue();

  const NodeParts& parts_;
  wire::RpcConnection& namenode_;
  const std::chrono::milliseconds heartbeat_interval_;
  const uint64_t presence_changes_;
  Instant heartbeat_due_;
  bool was_full_ = false;
};

}  // namespace sengi::datanode
