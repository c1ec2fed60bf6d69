#pragma once

#include <memory>

#include <string>

#include "datanode/client_service.h"
#include "datanode/cluster/namenode_link.h"
#include "datanode/routine.h"
#include "datanode/settings.h"
#include "datanode/transfer/transfer_server.h"
#include "datanode/upkeep/scanner.h"
#include "server/rpc_server.h"
#include "server/status.h"

namespace sengi::datanode {

// A DataNode's parts, wired together. For the loop's thread; what it is given outlives it.
class DataNode {
 public:
  struct Surroundings {
    const Config& config;
    server::EventLoop& loop;
    Disk& disk;
    const Clock& clock;
    NameNodeLink::Observer observer;
    // Called once the other ports are open. Returns the port's number.
    std::function<Result<uint16_t>(const DataNode&)> open_web_port;
  };

  // Loads the replicas, listens, and begins to look for the NameNode.
  static Result<std::unique_ptr<DataNode>> Start(const Surroundings& surroundings);
  [[nodiscard]] server::Status Status() const;

 private:
  DataNode(const Surroundings& surroundings, const Settings& settings, const server::ClusterSecret& secret,
           std::unique_ptr<ReplicaStore> store);
  void VerifySoon(uint64_t id);
  void OnFailure(uint64_t block_id, const Error& error);
  Routine::Rest WatchFolders();
  Routine::Rest Tidy();

  // In the order in which they rely on each other. Those with threads come last, and so stop first.
  const std::unique_ptr<ReplicaStore> store_;
  TokenKeeper tokens_;
  PeerSockets peers_;
  ReportQueue reports_;
  Quarantine quarantine_;
  HistoryWitness history_;
  Scanner scanner_;
  ClientService client_service_;
  const TransferContext transfers_;
  const NodeParts parts_;
  std::string last_tidy_complaint_;

  Routine scanning_;
  Routine watching_;
  Routine tidying_;
  NameNodeLink link_;
  server::RpcServer rpc_server_;
  TransferServer transfer_server_;
};

}  // namespace sengi::datanode
