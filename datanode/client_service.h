#pragma once

#include "datanode/store/replica_table.h"
#include "server/rpc_service.h"

namespace sengi::datanode {

// ClientDatanodeProtocol, which a reader needs to learn how long an open file is. Under simple authentication clients
// send no token with it, so it tells nothing but a block's length and changes nothing.
class ClientService : public server::RpcService {
 public:
  explicit ClientService(const ReplicaTable& table) : table_(table) {}

  void Handle(server::RpcCaller& caller, const server::RpcCall& call, server::RpcReply reply) override;

 private:
  [[nodiscard]] Result<uint64_t> VisibleLength(const server::RpcCall& call) const;

  const ReplicaTable& table_;
};

}  // namespace sengi::datanode
