#pragma once

#include <memory>

#include "namenode/blocks/block_loader.h"
#include "namenode/chores/reaper.h"
#include "namenode/chores/trash_emptier.h"
#include "namenode/driver/driver.h"
#include "namenode/services/cluster_service.h"
#include "server/rpc_service.h"

namespace sengi::namenode {

// Puts the NameNode's parts together, and hands each call to the one that serves it. All of it runs on one thread, to
// which `post` leads.
class NameNode : public server::RpcService {
 public:
  struct Options {
    Settings settings;
    std::filesystem::path folder;
    server::ClusterSecret secret;
    const Clock* clock = nullptr;
    Poster post;
    std::function<void(Error)> on_failure;
    std::function<Result<Config>()> reload_config;
  };

  static Result<std::unique_ptr<NameNode>> Start(Storage storage, Options options);
  ~NameNode() override;

  void Handle(server::RpcCaller& caller, const server::RpcCall& call, server::RpcReply reply) override;
  void OnClose(server::RpcCaller& caller) override { cluster_service_.OnClose(caller); }
  // To be called every Uptime::kTickInterval.
  void Tick();

  State& state() { return state_; }
  Driver& driver() { return driver_; }

 private:
  NameNode(std::unique_ptr<Namespace> space, Options options);

  Options options_;
  Uptime uptime_;
  std::unique_ptr<Namespace> space_;
  History history_;
  SafeMode safe_mode_;
  server::BlockTokens tokens_;
  BlockManager cluster_;
  State state_;
  DurableReplies replies_;
  Driver driver_;
  Backups backups_;
  ClusterService cluster_service_;
  Reaper reaper_;
  TrashEmptier trash_emptier_;
  std::optional<BlockLoader> block_loader_;
  Duration last_slow_tick_at_{};
  Duration last_disk_check_at_{};
};

}  // namespace sengi::namenode
