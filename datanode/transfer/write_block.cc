#include "datanode/transfer/messages.h"
#include "datanode/transfer/ops.h"
#include "datanode/transfer/pipeline_stage.h"
#include "wire/data_transfer.h"

// Setting a write pipeline up. PipelineStage then runs it.
namespace sengi::datanode {
namespace {

using Write = wire::OpWriteBlockProto;

// Each DataNode waits longer than the next, so that the one nearest to a fault is the first to name it.
constexpr std::chrono::seconds kTimeoutPerTarget{5};

Result<ReplicaStore::Writer> OpenReplica(ReplicaStore& store, const Write& request, const ChunkChecksums& checksums) {
  const BlockVersion block = VersionOf(request.header().baseheader().block());
  Reopening reopening{.block = block,
                      .new_stamp = request.latestgenerationstamp(),
                      .least_length = request.minbytesrcvd(),
                      .most_length = request.minbytesrcvd(),
                      .is_recovery = true};
  switch (request.stage()) {
    case Write::PIPELINE_SETUP_CREATE:
      // Java retries a failed set-up under the stamp that it names as the latest.
      return store.Create({block.id, std::max(block.stamp, reopening.new_stamp)}, checksums, reopening.new_stamp != 0);
    case Write::PIPELINE_SETUP_APPEND:
      reopening.is_recovery = false;
      return store.Reopen(reopening);
    case Write::PIPELINE_SETUP_APPEND_RECOVERY:
      return store.Reopen(reopening);
    case Write::PIPELINE_SETUP_STREAMING_RECOVERY:
      // A replica that had no byte yet does not outlast a restart, and the client still has all of it.
      if (reopening.least_length == 0 && !store.table().Find(block.id)) {
        return store.Create({block.id, reopening.new_stamp}, checksums);
      }
      // Every DataNode checks every packet, so bytes that were never acked are sound and stay. The client resends them.
      reopening.most_length = request.maxbytesrcvd();
      return store.Reopen(reopening);
    case Write::PIPELINE_CLOSE_RECOVERY: {
      reopening.is_closing = true;
      BOOST_OUTCOME_TRY(ReplicaStore::Writer writer, store.Reopen(reopening));
      BOOST_OUTCOME_TRY(writer->Finalize());
      return writer;
    }
    default:
      return Fail(Errc::kInvalidArgument, "A write cannot begin in the stage {}",
                  Write::BlockConstructionStage_Name(request.stage()));
  }
}

// Returns the connect ack for the rest of the pipeline.
Result<wire::BlockOpResponseProto> ConnectOnward(const TransferContext& context, Write request,
                                                 Downstream& downstream) {
  BOOST_OUTCOME_TRY(downstream.socket,
                    context.peers.Connect(TransferAddressOf(request.targets(0)), downstream.timeout));
  request.mutable_targets()->DeleteSubrange(0, 1);
  std::string op;
  wire::AppendOp(op, wire::Op::kWriteBlock, request);
  BOOST_OUTCOME_TRY(downstream.socket.Send(op));
  wire::BlockOpResponseProto ack;
  BOOST_OUTCOME_TRY(downstream.socket.ReceiveDelimited(ack));
  return ack;
}

wire::BlockOpResponseProto ConnectAck(const TransferContext& context, const Write& request, Downstream& downstream) {
  if (request.targets().empty()) return SuccessResponse();
  Result<wire::BlockOpResponseProto> onward = ConnectOnward(context, request, downstream);
  wire::BlockOpResponseProto ack = onward ? std::move(onward).value() : ErrorResponse(onward.error());
  // Clients match this text with their own, and take an empty one to mean the DataNode that they spoke to.
  if (ack.status() != wire::SUCCESS && ack.firstbadlink().empty()) {
    ack.set_firstbadlink(fmt::format("{}:{}", request.targets(0).id().ipaddr(), request.targets(0).id().xferport()));
  }
  return ack;
}

}  // namespace

Result<> ServeWrite(const TransferContext& context, wire::Socket& socket, const Write& request) {
  if (request.stage() == Write::TRANSFER_RBW || request.stage() == Write::TRANSFER_FINALIZED) {
    return ReceiveCopy(context, socket, request);
  }
  BOOST_OUTCOME_TRY(const ChunkChecksums checksums,
                    AnswerIfFailed(socket, wire::ChecksumsOf(request.requestedchecksum())));
  BOOST_OUTCOME_TRY(const auto writer, AnswerIfFailed(socket, OpenReplica(context.store, request, checksums)));
  Downstream downstream{.timeout = context.settings.answer_timeout + kTimeoutPerTarget * request.targets_size(),
                        .patience = context.settings.stall_timeout};
  const wire::BlockOpResponseProto ack = ConnectAck(context, request, downstream);
  BOOST_OUTCOME_TRY(SendMessage(socket, ack));
  BOOST_OUTCOME_TRY(OutcomeOf(ack));

  if (request.stage() != Write::PIPELINE_CLOSE_RECOVERY) {
    BOOST_OUTCOME_TRY(PipelineStage(socket, downstream, *writer, checksums).Run());
  }
  if (downstream.socket) context.peers.Recycle(TransferAddressOf(request.targets(0)), std::move(downstream.socket));
  return Ok();
}

}  // namespace sengi::datanode
