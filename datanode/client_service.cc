#include "datanode/client_service.h"

#include "wire/proto/data_transfer.pb.h"
#include "wire/rpc_frame.h"

namespace sengi::datanode {

void ClientService::Handle(server::RpcCaller& /*caller*/, const server::RpcCall& call, server::RpcReply reply) {
  const Result<uint64_t> length = VisibleLength(call);
  if (!length) return reply.Fail(length.error());
  wire::GetReplicaVisibleLengthResponseProto response;
  response.set_length(length.value());
  reply.Send(response);
}

Result<uint64_t> ClientService::VisibleLength(const server::RpcCall& call) const {
  if (call.protocol != wire::kClientDatanodeProtocol) {
    return Fail(Errc::kNoSuchProtocol, "Unknown protocol: {}. This is a DataNode's port", call.protocol);
  }
  if (call.method != "getReplicaVisibleLength") {
    return Fail(Errc::kNoSuchMethod, "Unknown method {} called on {} protocol.", call.method, call.protocol);
  }
  wire::GetReplicaVisibleLengthRequestProto request;
  BOOST_OUTCOME_TRY(wire::ParseMessage(call.request, request));
  const wire::ExtendedBlockProto& block = request.block();
  // Clients take "not found" from every DataNode to mean that nothing was written, so only that may say so.
  BOOST_OUTCOME_TRY(const Replica replica, table_.Require(block.blockid(), 0));
  if (replica.stamp < block.generationstamp() || replica.is_damaged) {
    return Fail(Errc::kIo, "This replica of blk_{} is {}", replica.id, replica.is_damaged ? "damaged" : "out of date");
  }
  return replica.visible_length;
}

}  // namespace sengi::datanode
