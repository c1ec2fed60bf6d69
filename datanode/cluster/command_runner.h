#pragma once

#include <memory>

#include "datanode/cluster/node_parts.h"
#include "datanode/worker_pool.h"
#include "wire/rpc_connection.h"

namespace sengi::cluster {
class AwaitCommandsResponse;
class CopyReplica;
class DeleteReplica;
class FinalizeReplica;
}  // namespace sengi::cluster

namespace sengi::datanode {

// Carries out the NameNode's commands in the background. Each kind has threads of its own, so that a recovery, for
// which a client waits, never queues behind copies or deletions.
class CommandRunner {
 public:
  explicit CommandRunner(const NodeParts& parts);

  // Those that have not begun when `session` breaks are dropped.
  void Start(const cluster::AwaitCommandsResponse& commands, const std::shared_ptr<wire::RpcConnection>& session);

 private:
  void Finalize(const cluster::FinalizeReplica& command, wire::RpcConnection& session);
  void Delete(const cluster::DeleteReplica& command);
  void Copy(const cluster::CopyReplica& command);
  void StoreBackup(wire::RpcConnection& session);

  const NodeParts& parts_;
  WorkerPool recoveries_;
  WorkerPool deletions_;
  WorkerPool copies_;
  WorkerPool backups_;
};

}  // namespace sengi::datanode
