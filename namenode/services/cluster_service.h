#pragma once

#include <deque>
#include <vector>

#include "namenode/driver/durable_replies.h"
#include "namenode/services/backups.h"
#include "namenode/state.h"
#include "server/cluster_secret.h"

namespace sengi::namenode {

// The NameNode's end of sengi.ClusterProtocol, which wire/proto/cluster.proto describes.
class ClusterService {
 public:
  ClusterService(State& state, DurableReplies& replies, Backups& backups, server::ClusterSecret secret, Poster post)
      : state_(state), replies_(replies), backups_(backups), secret_(std::move(secret)), post_(std::move(post)) {}

  void Handle(server::RpcCaller& caller, const server::RpcCall& call, server::RpcReply reply);
  void OnClose(server::RpcCaller& caller);

  void OnCommands(const DataNode& node);
  void OnBlocksLoaded();
  void Tick();

 private:
  struct Session;
  struct EarlyReport {
    std::string request;
    server::RpcReply reply;
  };

  Result<std::string> Hello(server::RpcCaller& caller, std::string_view request_bytes);
  Result<std::string> Register(server::RpcCaller& caller, std::string_view request_bytes);
  Result<std::string> Heartbeat(DataNode& node, std::string_view request_bytes);
  [[nodiscard]] std::string ListPeers() const;
  void Report(std::string_view request_bytes, server::RpcReply reply);
  void SendCommands(Session& session);
  static void Answer(server::RpcReply reply, Result<std::string> response);
  // Null unless the caller's registration is the DataNode's present one.
  [[nodiscard]] Session* RegisteredSession(const server::RpcCaller& caller) const;

  State& state_;
  DurableReplies& replies_;
  Backups& backups_;
  server::ClusterSecret secret_;
  Poster post_;
  absl::flat_hash_map<NodeNumber, Session*> sessions_;
  absl::flat_hash_set<NodeNumber> with_commands_;
  std::deque<EarlyReport> early_reports_;  // They wait for the block map to be loaded.
};

}  // namespace sengi::namenode
