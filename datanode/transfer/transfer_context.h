#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "datanode/settings.h"
#include "datanode/store/replica_store.h"
#include "datanode/transfer/peer_sockets.h"
#include "datanode/transfer/token_keeper.h"

namespace sengi::datanode {

// What serving an op needs. For any thread.
struct TransferContext {
  ReplicaStore& store;
  TokenKeeper& tokens;
  PeerSockets& peers;
  TransferSettings settings;
  // Told of each op that failed, so that a bad replica is checked and a full disk reported at once.
  std::function<void(uint64_t block_id, const Error& error)> on_failure;
  mutable std::atomic<uint32_t> active_count = 0;  // Connections that a worker is serving.
};

}  // namespace sengi::datanode
