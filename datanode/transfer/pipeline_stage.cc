#include "datanode/transfer/pipeline_stage.h"

#include <poll.h>

#include <algorithm>

#include "datanode/transfer/messages.h"

namespace sengi::datanode {
namespace {

// While packets keep coming, a few acks share a send. Go's client has only five packets in flight.
constexpr size_t kAcksPerSend = 4;
// So few that the next DataNode never blocks on sending acks while this one blocks on sending it a packet.
constexpr size_t kMostUnacked = 512;

wire::PipelineAckProto AckAbove(int64_t seqno, wire::Status own_status, const wire::PipelineAckProto& from_below) {
  wire::PipelineAckProto ack;
  ack.set_seqno(seqno);
  ack.add_reply(own_status);
  ack.mutable_reply()->MergeFrom(from_below.reply());
  return ack;
}

}  // namespace

Result<> PipelineStage::Run() {
  Result<> streamed = Stream();
  if (streamed) return streamed;
  std::ignore = FlushAcks();
  if (has_stalled_) failure_below_.clear_reply();
  const bool is_own_fault = failure_below_.reply().empty();
  const int64_t seqno = unacked_.empty() ? wire::kUnknownSeqno : unacked_.front().seqno;
  wire::PipelineAckProto ack = AckAbove(seqno == wire::kHeartbeatSeqno ? wire::kUnknownSeqno : seqno,
                                        is_own_fault ? StatusOf(streamed.error()) : wire::SUCCESS, failure_below_);
  ack.set_sengimessage(std::string(streamed.error().Message()));
  std::ignore = SendMessage(upstream_, ack);
  return streamed;
}

Result<> PipelineStage::Stream() {
  while (!is_finalized_ || !unacked_.empty()) {
    if (unacked_.empty()) {
      if (upstream_.Buffered().empty() || queued_ack_count_ >= kAcksPerSend) {
        BOOST_OUTCOME_TRY(FlushAcks());
      }
      BOOST_OUTCOME_TRY(TakePacket());
      continue;
    }
    if (downstream_.socket.Buffered().empty()) {
      BOOST_OUTCOME_TRY(FlushAcks());
    }
    BOOST_OUTCOME_TRY(const bool has_ack, AwaitAckOrPacket());
    BOOST_OUTCOME_TRY(has_ack ? RelayAck() : TakePacket());
  }
  return FlushAcks();
}

Result<> PipelineStage::TakePacket() {
  BOOST_OUTCOME_TRY(const Packet packet, receiver_.Receive());
  if (downstream_.socket) {
    if (const Result<> sent = SendPacket(downstream_.socket, packet); !sent) {
      // Its last words may name a DataNode further down.
      while (!unacked_.empty() && downstream_.socket.IsReadable()) {
        BOOST_OUTCOME_TRY(RelayAck());
      }
      return BlameDownstream(sent.error());
    }
  }
  const bool is_heartbeat = packet.header.seqno == wire::kHeartbeatSeqno;
  const bool was_idle = unacked_.empty();
  unacked_.push_back({packet.header.seqno, is_heartbeat ? 0 : packet.header.offset + packet.header.data_bytes});
  if (!is_heartbeat) {
    const Instant start = SystemClock().Now();
    BOOST_OUTCOME_TRY(Store(packet));
    has_stalled_ |= SystemClock().Now() - start > downstream_.patience / 2;
  }
  if (!downstream_.socket) {
    QueueAck({});
  } else if (was_idle) {
    ack_deadline_ = SystemClock().Now() + downstream_.timeout;
  }
  return Ok();
}

Result<> PipelineStage::Store(const Packet& packet) {
  BOOST_OUTCOME_TRY(StorePacket(writer_, packet));
  if (!packet.header.is_last) return packet.header.sync ? writer_.Sync() : Ok();
  BOOST_OUTCOME_TRY(writer_.Finalize());
  is_finalized_ = true;
  return Ok();
}

// Returns whether it is an ack that has come.
Result<bool> PipelineStage::AwaitAckOrPacket() {
  if (!downstream_.socket.Buffered().empty()) return true;
  const bool wants_packet = !is_finalized_ && unacked_.size() < kMostUnacked;
  const bool has_packet = wants_packet && !upstream_.Buffered().empty();
  pollfd sockets[] = {{.fd = downstream_.socket.get(), .events = POLLIN}, {.fd = upstream_.get(), .events = POLLIN}};
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(ack_deadline_ - SystemClock().Now()).count();
    const int ready = ::poll(sockets, wants_packet ? 2 : 1, has_packet ? 0 : static_cast<int>(std::max(left, 0L)));
    if (ready > 0 && sockets[0].revents != 0) return true;
    if (left <= 0) return BlameDownstream({Errc::kTimedOut});
    if (ready > 0 || has_packet) return false;
  }
}

Result<> PipelineStage::RelayAck() {
  wire::PipelineAckProto ack;
  if (const Result<> received = downstream_.socket.ReceiveDelimited(ack); !received) {
    return BlameDownstream(received.error());
  }
  if (std::ranges::any_of(ack.reply(), [](int status) { return status != wire::SUCCESS; })) {
    failure_below_ = ack;
    return Error{Errc::kBrokenPipe, ack.sengimessage()};
  }
  if (ack.seqno() != unacked_.front().seqno) return BlameDownstream({Errc::kIo, "An ack is out of order"});
  QueueAck(ack);
  ack_deadline_ = SystemClock().Now() + downstream_.timeout;
  return Ok();
}

void PipelineStage::QueueAck(const wire::PipelineAckProto& from_below) {
  wire::AppendDelimited(queued_acks_, AckAbove(unacked_.front().seqno, wire::SUCCESS, from_below));
  ++queued_ack_count_;
  acked_length_ = std::max(acked_length_, unacked_.front().length);
  unacked_.pop_front();
}

// Readers see the bytes before the writer hears of them, and a writer that has been fenced hears nothing.
Result<> PipelineStage::FlushAcks() {
  if (queued_ack_count_ == 0) return Ok();
  queued_ack_count_ = 0;
  const std::string acks = std::exchange(queued_acks_, {});
  if (!is_finalized_) {
    BOOST_OUTCOME_TRY(writer_.Acknowledge(acked_length_));
  }
  return upstream_.Send(acks);
}

Error PipelineStage::BlameDownstream(const Error& error) {
  failure_below_.add_reply(wire::ERROR);
  return Fail(Errc::kBrokenPipe, "The next DataNode of the pipeline failed: {}", error.Message());
}

}  // namespace sengi::datanode
