#pragma once

#include <memory>
#include <span>
#include <string>

#include "base/address.h"
#include "namenode/store/inode.h"
#include "server/cluster_secret.h"
#include "wire/proto/cluster.pb.h"
#include "wire/rpc_connection.h"

namespace sengi {

// Speaks a DataNode's part to a NameNode, and stores nothing.
class SimulatedDataNode {
 public:
  // `number` makes its uuid and its port, where nothing listens.
  explicit SimulatedDataNode(int number, std::string rack = "") {
    registration.mutable_self()->set_uuid(fmt::format("simulated-{}", number));
    registration.mutable_self()->set_transfer_port(1 + number);
    registration.set_rack(std::move(rack));
    registration.mutable_load()->set_capacity_bytes(uint64_t{1} << 40);
    registration.mutable_load()->set_remaining_bytes(uint64_t{1} << 40);
  }

  [[nodiscard]] const std::string& uuid() const { return registration.self().uuid(); }
  [[nodiscard]] bool IsConnected() const { return connection_ != nullptr; }

  Result<> Register(const HostPort& namenode, const server::ClusterSecret& secret) {
    connection_ = nullptr;
    BOOST_OUTCOME_TRY(connection_, wire::RpcConnection::Connect(
                                       namenode, {.protocol = std::string(server::kClusterProtocol), .user = "node"}));
    cluster::HelloRequest hello;
    hello.set_protocol_version(server::kClusterProtocolVersion);
    hello.set_nonce(server::RandomBytes(server::kNonceBytes));
    cluster::HelloResponse answer;
    BOOST_OUTCOME_TRY(connection_->Call("hello", hello, answer));
    registration.set_proof(secret.Proof(server::ClusterRole::kDataNode, hello.nonce(), answer.nonce()));
    if (!registration.has_cluster_id()) registration.set_cluster_id(answer.cluster_id());
    cluster::RegisterResponse registered;
    return connection_->Call("register", registration, registered);
  }

  void Disconnect() { connection_ = nullptr; }

  Result<> Report(std::span<const namenode::Block> blocks, cluster::ReplicaState state = cluster::FINALIZED,
                  bool ends_full_report = false) {
    cluster::ReportRequest report;
    for (const namenode::Block& block : blocks) {
      report.add_block_ids(block.id);
      report.add_generation_stamps(block.stamp);
      report.add_lengths(block.length);
      report.add_states(state);
    }
    report.set_ends_full_report(ends_full_report);
    return Report(report);
  }

  Result<> Report(const cluster::ReportRequest& report) {
    cluster::ReportResponse response;
    return connection_->Call("report", report, response);
  }

  Result<> Heartbeat() {
    cluster::HeartbeatRequest request;
    *request.mutable_load() = registration.load();
    cluster::HeartbeatResponse response;
    BOOST_OUTCOME_TRY(connection_->Call("heartbeat", request, response));
    if (response.has_newest()) *registration.mutable_newest_seen() = response.newest();
    return Ok();
  }

  Result<cluster::AwaitCommandsResponse> AwaitCommands() {
    cluster::AwaitCommandsResponse commands;
    BOOST_OUTCOME_TRY(connection_->Call("awaitCommands", cluster::AwaitCommandsRequest(), commands));
    return commands;
  }

  cluster::RegisterRequest registration;

 private:
  std::shared_ptr<wire::RpcConnection> connection_;
};

}  // namespace sengi
