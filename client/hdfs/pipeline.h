#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "base/result.h"
#include "client/aligned_buffer.h"
#include "client/hdfs/session.h"
#include "wire/data_transfer.h"

namespace sengi::client {

struct Packet {
  wire::PacketHeader header;
  std::string crcs;
  AlignedBuffer data;

  [[nodiscard]] uint64_t End() const { return header.offset + header.data_bytes; }
};

// One connection to a chain of DataNodes. It knows nothing of recovery: after its first error every call fails, and
// culprit() says which DataNode to do without.
class Pipeline {
 public:
  using Stage = wire::OpWriteBlockProto::BlockConstructionStage;
  struct Setup {
    Stage stage = wire::OpWriteBlockProto::PIPELINE_SETUP_CREATE;
    uint64_t block_size = 0;
    uint64_t sent_bytes = 0;  // What the replicas may hold. They must hold the block's own length.
    uint64_t new_stamp = 0;
    bool lazy_persist = false;
  };

  Pipeline(Session& session, wire::LocatedBlockProto block) : session_(session), block_(std::move(block)) {}

  // `early` goes out with the request, which saves a small block a round trip through every DataNode.
  Result<> Connect(const Setup& setup, const std::deque<Packet>& early = {});
  Result<> Send(const Packet& packet);
  Result<> AwaitAck(int64_t seqno);
  // Whether the next ack has come, without waiting. True after an error, which AwaitAck then gives.
  bool HasAck();
  void SendHeartbeat();
  // After the last packet's ack. Sengi's DataNode takes another request on the connection.
  void Recycle();

  [[nodiscard]] int culprit() const { return culprit_; }

 private:
  [[nodiscard]] std::string RequestFor(const Setup& setup) const;
  Result<> ReceiveAck();
  Error Break(int culprit, const Error& cause);

  Session& session_;
  const wire::LocatedBlockProto block_;
  wire::Socket socket_;
  std::optional<int64_t> ack_;  // Received, and not yet awaited.
  std::optional<Error> broken_;
  int culprit_ = 0;
};

}  // namespace sengi::client
