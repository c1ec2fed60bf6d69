#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <string>

#include "base/clock.h"
#include "datanode/transfer/packets.h"
#include "wire/proto/data_transfer.pb.h"

namespace sengi::datanode {

struct Downstream {
  wire::Socket socket;  // None at the end of the pipeline.
  std::chrono::milliseconds timeout{};
  std::chrono::milliseconds patience{};  // How long it waits for a packet.
};

// One DataNode's part in a write pipeline, on one thread: it checks each packet, passes it on, stores it, and acks it
// once the DataNodes further down have. A packet is passed on before it is synced, so all of them sync at once.
class PipelineStage {
 public:
  PipelineStage(wire::Socket& upstream, Downstream& downstream, ReplicaWriter& writer, const ChunkChecksums& checksums)
      : upstream_(upstream), downstream_(downstream), writer_(writer), receiver_(upstream, checksums) {}

  // Returns once the last packet is acked, or after an ack that names whoever failed.
  Result<> Run();

 private:
  struct Unacked {
    int64_t seqno;
    uint64_t length;  // Of the replica, after the packet.
  };

  Result<> Stream();
  Result<> TakePacket();
  Result<> Store(const Packet& packet);
  Result<bool> AwaitAckOrPacket();
  Result<> RelayAck();
  void QueueAck(const wire::PipelineAckProto& from_below);
  Result<> FlushAcks();
  Error BlameDownstream(const Error& error);

  wire::Socket& upstream_;
  Downstream& downstream_;
  ReplicaWriter& writer_;
  PacketReceiver receiver_;

  std::deque<Unacked> unacked_;
  Instant ack_deadline_;
  std::string queued_acks_;
  size_t queued_ack_count_ = 0;
  uint64_t acked_length_ = 0;
  bool is_finalized_ = false;
  bool has_stalled_ = false;  // For so long that the next DataNode may have given up through no fault of its own.
  wire::PipelineAckProto failure_below_;  // Empty unless the fault lies there.
};

}  // namespace sengi::datanode
