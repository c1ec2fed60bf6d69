#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "datanode/cluster/advertisement.h"
#include "datanode/cluster/command_runner.h"
#include "datanode/cluster/node_parts.h"
#include "datanode/routine.h"
#include "server/cluster_secret.h"
#include "wire/rpc_connection.h"

namespace sengi::datanode {

// Keeps a session with the NameNode (see wire/proto/cluster.proto) on threads of its own, and begins another whenever
// one ends.
class NameNodeLink {
 public:
  struct Observer {
    std::function<void()> on_reported;
    // The first NameNode that was reached will not have this DataNode. Later refusals are only logged.
    std::function<void(const Error&)> on_refused;
  };

  NameNodeLink(const NodeParts& parts, HostPort namenode, server::ClusterSecret secret, Observer observer);
  ~NameNodeLink();

  void Start(Advertisement self);
  // From any thread.
  Result<PeerSockets::Directory> ListPeers();
  [[nodiscard]] bool is_registered() const { return is_registered_; }

 private:
  Routine::Rest Attempt();
  Result<> RunSession();
  Result<std::shared_ptr<wire::RpcConnection>> Connect();
  Result<std::chrono::milliseconds> Join(wire::RpcConnection& namenode);
  Result<> AdoptCluster(const std::string& cluster_id);
  void AwaitCommands(const std::shared_ptr<wire::RpcConnection>& namenode);

  const NodeParts& parts_;
  const HostPort address_;
  const server::ClusterSecret secret_;
  const Observer observer_;
  Advertisement self_;

  std::mutex mutex_;
  std::shared_ptr<wire::RpcConnection> connection_;
  std::atomic<bool> is_registered_ = false;  // Before that, the server has not proved that it is the NameNode.
  bool is_stopping_ = false;

  Instant away_since_;
  std::string last_complaint_;
  bool has_ever_reported_ = false;
  CommandRunner commands_;
  Routine sessions_;
};

}  // namespace sengi::datanode
