#pragma once

#include "namenode/blocks/block_manager.h"
#include "namenode/safe_mode.h"
#include "namenode/settings.h"
#include "namenode/tree/history.h"
#include "namenode/tree/namespace.h"
#include "server/block_tokens.h"
#include "server/rpc_service.h"

namespace sengi::namenode {

// The parts of the NameNode that calls work on.
struct State {
  const Settings& settings;
  const Clock& clock;
  const Uptime& uptime;
  Namespace& space;
  History& history;
  BlockManager& cluster;
  SafeMode& safe_mode;
  const server::BlockTokens& tokens;
  // Reads the configuration's files afresh.
  std::function<Result<Config>()> reload_config;
  std::function<void(const cluster::ReadBackupRequest&, server::RpcReply)> read_backup;
};

}  // namespace sengi::namenode
