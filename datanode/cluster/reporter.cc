#include "datanode/cluster/reporter.h"

#include <algorithm>

#include "datanode/transfer/traffic.h"
#include "server/log.h"
#include "wire/proto/cluster.pb.h"

namespace sengi::datanode {
namespace {

constexpr size_t kReplicasPerReport = 20'000;
constexpr std::chrono::milliseconds kShortestHeartbeatInterval{10};

cluster::ReplicaState StateOf(const std::optional<Replica>& replica) {
  if (!replica) return cluster::ABSENT;
  if (replica->is_damaged) return cluster::DAMAGED;
  if (replica->is_finalized()) return cluster::FINALIZED;
  return replica->state == ReplicaState::kWriting ? cluster::WRITING : cluster::INTERRUPTED;
}

void AddReplica(cluster::ReportRequest& report, uint64_t id, const std::optional<Replica>& replica) {
  report.add_block_ids(id);
  report.add_generation_stamps(replica ? replica->stamp : 0);
  report.add_lengths(replica ? replica->length : 0);
  report.add_states(StateOf(replica));
}

}  // namespace

void DescribeLoad(const NodeParts& parts, cluster::Load& load) {
  const StorageTotals totals = parts.store.folders().Totals();
  load.set_capacity_bytes(totals.capacity_bytes);
  load.set_used_bytes(parts.store.table().used_bytes());
  load.set_remaining_bytes(totals.room_bytes);
  load.set_active_transfers(parts.transfers.active_count);
  load.set_failed_folders(totals.failed_folders);
  load.set_read_bytes(Traffic().read_bytes);
  load.set_written_bytes(Traffic().written_bytes);
}

Reporter::Reporter(const NodeParts& parts, wire::RpcConnection& namenode, std::chrono::milliseconds heartbeat_interval)
    : parts_(parts),
      namenode_(namenode),
      heartbeat_interval_(std::max(heartbeat_interval, kShortestHeartbeatInterval)),
      presence_changes_(parts.store.folders().Totals().presence_changes) {}

Result<> Reporter::Send(cluster::ReportRequest& report) {
  DescribeLoad(parts_, *report.mutable_load());
  cluster::ReportResponse response;
  return namenode_.Call("report", report, response);
}

Result<> Reporter::SendFullReport() {
  for (uint64_t first_id = 0;;) {
    const std::vector<Replica> replicas = parts_.store.table().ListFrom(first_id, kReplicasPerReport);
    cluster::ReportRequest report;
    for (const Replica& replica : replicas) AddReplica(report, replica.id, replica);
    report.set_ends_full_report(replicas.size() < kReplicasPerReport);
    BOOST_OUTCOME_TRY(Send(report));
    if (report.ends_full_report()) return Ok();
    first_id = replicas.back().id + 1;
    BOOST_OUTCOME_TRY(SendHeartbeatIfDue());
  }
}

Result<> Reporter::KeepReporting() {
  while (!namenode_.IsBroken()) {
    BOOST_OUTCOME_TRY(SendHeartbeatIfDue());
    const ReportQueue::News news = parts_.reports.Take(heartbeat_due_, kReplicasPerReport);
    if (!news.empty()) {
      BOOST_OUTCOME_TRY(SendNews(news));
    }
  }
  return Error{Errc::kBrokenPipe, "The connection has closed"};
}

Result<> Reporter::SendNews(const ReportQueue::News& news) {
  cluster::ReportRequest report;
  for (const uint64_t id : news.changed) {
    AddReplica(report, id, parts_.quarantine.Holds(id) ? std::nullopt : parts_.store.table().Find(id));
  }
  for (const ReportQueue::Frozen& frozen : news.frozen) {
    cluster::FrozenReplica& answer = *report.add_frozen();
    answer.set_block_id(frozen.id);
    answer.set_recovery_stamp(frozen.recovery_stamp);
    answer.set_generation_stamp(frozen.replica ? frozen.replica->stamp : 0);
    answer.set_length(frozen.replica ? frozen.replica->length : 0);
    answer.set_state(StateOf(frozen.replica));
  }
  report.mutable_failed_copies()->Add(news.failed_copies.begin(), news.failed_copies.end());
  return Send(report);
}

Result<> Reporter::SendHeartbeatIfDue() {
  const StorageTotals totals = parts_.store.folders().Totals();
  if (totals.presence_changes != presence_changes_) {
    return Error{Errc::kRetriable, "A data folder has gone or come back, so everything must be reported again"};
  }
  const bool is_full = totals.room_bytes == 0;
  if (std::exchange(was_full_, is_full) != is_full) {
    server::LogWarning("{}",
                       is_full ? "Taking no new blocks: every data folder is full or failing" : "Taking blocks again");
  } else if (SystemClock().Now() < heartbeat_due_) {
    return Ok();
  }
  heartbeat_due_ = SystemClock().Now() + heartbeat_interval_;
  cluster::HeartbeatRequest request;
  DescribeLoad(parts_, *request.mutable_load());
  cluster::HeartbeatResponse response;
  BOOST_OUTCOME_TRY(namenode_.Call("heartbeat", request, response));
  if (response.has_newest()) parts_.history.Note({response.newest().run(), response.newest().sequence()});
  return Ok();
}

}  // namespace sengi::datanode
