#include "client/hdfs/pipeline.h"

#include <algorithm>

namespace sengi::client {
namespace {

// Each DataNode waits longer than the one below it, so the first to give up is next to the one that hangs.
constexpr std::chrono::milliseconds kMaxExtraWaitPerNode = std::chrono::seconds(5);

Result<> SendPacket(wire::Socket& socket, const Packet& packet, bool more) {
  char prefix[wire::kMaxPacketPrefixBytes];
  const size_t size = wire::EncodePacketPrefix(packet.header, prefix);
  return socket.Send({{prefix, size}, packet.crcs, {packet.data.data(), packet.header.data_bytes}}, more);
}

}  // namespace

std::string Pipeline::RequestFor(const Setup& setup) const {
  wire::OpWriteBlockProto op;
  session_.FillHeader(*op.mutable_header(), block_);
  // Apache's DataNode reserves this much room.
  op.mutable_header()->mutable_baseheader()->mutable_block()->set_numbytes(setup.block_size);
  op.set_stage(setup.stage);
  op.set_pipelinesize(block_.locs_size());
  op.set_minbytesrcvd(block_.b().numbytes());
  op.set_maxbytesrcvd(setup.sent_bytes);
  op.set_latestgenerationstamp(setup.new_stamp);
  wire::FillChecksumProto(*op.mutable_requestedchecksum(), session_.settings.checksums);
  op.set_allowlazypersist(setup.lazy_persist);
  op.set_storagetype(block_.storagetypes(0));
  op.set_storageid(block_.storageids(0));
  for (int i = 1; i < block_.locs_size(); ++i) {
    *op.add_targets() = block_.locs(i);
    op.add_targetstoragetypes(block_.storagetypes(i));
    op.add_targetstorageids(block_.storageids(i));
  }
  std::string request;
  wire::AppendOp(request, wire::Op::kWriteBlock, op);
  return request;
}

Result<> Pipeline::Connect(const Setup& setup, const std::deque<Packet>& early) {
  const std::string request = RequestFor(setup);
  const auto timeout = session_.settings.socket_timeout;
  wire::BlockOpResponseProto response;
  Result<wire::Socket> socket = session_.datanodes.Ask(block_.locs(0), [&](wire::Socket& each) {
    if (block_.locs_size() > 1) each.SetTimeout(timeout + block_.locs_size() * std::min(timeout, kMaxExtraWaitPerNode));
    Result<> sent = each.Send({request}, !early.empty());
    for (size_t i = 0; sent && i < early.size(); ++i) sent = SendPacket(each, early[i], i + 1 < early.size());
    if (!sent && sent.error().code == Errc::kTimedOut) return sent;
    // A DataNode that refuses closes without reading the packets, but has said why.
    return each.ReceiveDelimited(response);
  });
  if (!socket) return Break(0, socket.error());
  socket_ = std::move(socket.value());
  const Result<> accepted = CheckStatus(response.status(), response.message());
  if (accepted) return Ok();
  const auto named = std::ranges::find(block_.locs(), response.firstbadlink(), NameOfNode);
  return Break(named == block_.locs().end() ? 0 : static_cast<int>(named - block_.locs().begin()), accepted.error());
}

Result<> Pipeline::Send(const Packet& packet) {
  if (broken_) return *broken_;
  const Result<> sent = SendPacket(socket_, packet, false);
  if (sent) return Ok();
  // The acks that came before the connection broke may name a DataNode further down.
  while (socket_.IsReadable()) {
    BOOST_OUTCOME_TRY(ReceiveAck());
  }
  return Break(0, sent.error());
}

Result<> Pipeline::AwaitAck(int64_t seqno) {
  while (!ack_ && !broken_) {
    BOOST_OUTCOME_TRY(ReceiveAck());
  }
  if (broken_) return *broken_;
  const int64_t acked = *std::exchange(ack_, std::nullopt);
  if (acked != seqno) return Break(0, Fail(Errc::kIo, "It acknowledged packet {} in place of {}", acked, seqno));
  return Ok();
}

bool Pipeline::HasAck() {
  while (!ack_ && !broken_ && socket_.IsReadable()) std::ignore = ReceiveAck();
  return ack_ || broken_;
}

void Pipeline::SendHeartbeat() {
  if (!HasAck()) std::ignore = Send({.header = {.seqno = wire::kHeartbeatSeqno}});
}

void Pipeline::Recycle() {
  if (block_.locs_size() > 1) socket_.SetTimeout(session_.settings.socket_timeout);
  session_.datanodes.Keep(block_.locs(0), std::move(socket_));
}

Result<> Pipeline::ReceiveAck() {
  wire::PipelineAckProto ack;
  if (const Result<> received = socket_.ReceiveDelimited(ack); !received) return Break(0, received.error());
  // From the far end, because a DataNode may fail only because the one below it did.
  for (int i = std::min(ack.reply_size(), block_.locs_size()) - 1; i >= 0; --i) {
    if (const Result<> status = CheckStatus(ack.reply(i), ack.sengimessage()); !status) return Break(i, status.error());
  }
  if (ack.seqno() == wire::kHeartbeatSeqno) return Ok();
  if (ack.reply_size() < block_.locs_size())
    return Break(ack.reply_size(), {Errc::kIo, "Its acknowledgement is missing"});
  ack_ = ack.seqno();
  return Ok();
}

Error Pipeline::Break(int culprit, const Error& cause) {
  culprit_ = culprit;
  broken_ = Fail(cause.code, "DataNode {}: {}", NameOfNode(block_.locs(culprit)), cause.Message());
  socket_ = {};
  return *broken_;
}

}  // namespace sengi::client
