#include "datanode/transfer/messages.h"
#include "datanode/transfer/ops.h"
#include "datanode/transfer/packets.h"

namespace sengi::datanode {
namespace {

using Write = wire::OpWriteBlockProto;

Result<Write> CopyRequestFor(const TransferContext& context, const Replica& replica) {
  Write request;
  request.mutable_header()->set_clientname("");
  wire::BaseHeaderProto& header = *request.mutable_header()->mutable_baseheader();
  header.mutable_block()->set_poolid("");
  header.mutable_block()->set_blockid(replica.id);
  header.mutable_block()->set_generationstamp(replica.stamp);
  BOOST_OUTCOME_TRY(context.tokens.Sign(header, server::BlockAccess::kReplace));
  request.set_stage(replica.is_finalized() ? Write::TRANSFER_FINALIZED : Write::TRANSFER_RBW);
  request.set_pipelinesize(1);
  request.set_minbytesrcvd(0);
  request.set_maxbytesrcvd(0);
  request.set_latestgenerationstamp(0);
  wire::FillChecksumProto(*request.mutable_requestedchecksum(), replica.checksums);
  return request;
}

Result<> ReceiveAnswer(wire::Socket& socket) {
  wire::BlockOpResponseProto response;
  BOOST_OUTCOME_TRY(socket.ReceiveDelimited(response));
  return OutcomeOf(response);
}

Result<> StoreCopy(const TransferContext& context, wire::Socket& socket, const Write& request) {
  BOOST_OUTCOME_TRY(context.tokens.Check(request.header().baseheader(), server::BlockAccess::kReplace));
  BOOST_OUTCOME_TRY(const ChunkChecksums checksums, wire::ChecksumsOf(request.requestedchecksum()));
  BOOST_OUTCOME_TRY(const auto writer,
                    context.store.CreateCopy(VersionOf(request.header().baseheader().block()), checksums));
  PacketReceiver receiver(socket, checksums);
  for (bool is_whole = false; !is_whole;) {
    BOOST_OUTCOME_TRY(const Packet packet, receiver.Receive());
    BOOST_OUTCOME_TRY(StorePacket(*writer, packet));
    is_whole = packet.header.is_last;
  }
  return writer->Install(request.stage() == Write::TRANSFER_RBW ? ReplicaState::kWriting : ReplicaState::kFinalized);
}

Result<> Transfer(const TransferContext& context, const wire::OpTransferBlockProto& request) {
  BOOST_OUTCOME_TRY(const ReplicaReader reader, context.store.Read(VersionOf(request.header().baseheader().block())));
  for (const wire::DatanodeInfoProto& target : request.targets()) {
    BOOST_OUTCOME_TRY(SendCopy(context, reader, TransferAddressOf(target)));
  }
  return Ok();
}

}  // namespace

Result<> SendCopy(const TransferContext& context, const ReplicaReader& reader, const HostPort& target) {
  const Replica& replica = reader.replica();
  BOOST_OUTCOME_TRY(const Write request, CopyRequestFor(context, replica));
  BOOST_OUTCOME_TRY(wire::Socket socket, context.peers.Connect(target, context.settings.answer_timeout));
  std::string op;
  wire::AppendOp(op, wire::Op::kWriteBlock, request);
  BOOST_OUTCOME_TRY(socket.Send({op}, /*more=*/true));

  // Checking here too tells a bad source from a bad link.
  int64_t seqno = 0;
  const auto send = [&](uint64_t offset, std::string_view data, std::string_view crcs) -> Result<> {
    if (socket.IsReadable()) {
      BOOST_OUTCOME_TRY(ReceiveAnswer(socket));
    }
    const wire::PacketHeader header{offset, seqno++, static_cast<uint32_t>(data.size()),
                                    static_cast<uint32_t>(crcs.size())};
    return SendPacket(socket, {header, {.data = data, .crcs = crcs}});
  };
  BOOST_OUTCOME_TRY(reader.ReadChecked(0, replica.length, send));
  BOOST_OUTCOME_TRY(SendPacket(socket, {{.offset = replica.length, .seqno = seqno, .is_last = true}}));
  BOOST_OUTCOME_TRY(ReceiveAnswer(socket));
  context.peers.Recycle(target, std::move(socket));
  return Ok();
}

Result<> ReceiveCopy(const TransferContext& context, wire::Socket& socket, const Write& request) {
  BOOST_OUTCOME_TRY(AnswerIfFailed(socket, StoreCopy(context, socket, request)));
  return SendMessage(socket, SuccessResponse());
}

Result<> ServeTransfer(const TransferContext& context, wire::Socket& socket,
                       const wire::OpTransferBlockProto& request) {
  BOOST_OUTCOME_TRY(AnswerIfFailed(socket, Transfer(context, request)));
  return SendMessage(socket, SuccessResponse());
}

}  // namespace sengi::datanode
