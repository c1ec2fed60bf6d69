#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "base/checksum.h"
#include "base/result.h"
#include "client/aligned_buffer.h"
#include "client/hdfs/session.h"

namespace sengi::client {

// A range of one block, as one DataNode sends it. After an error it is of no more use.
class ReplicaStream {
 public:
  // Offsets are in the block, and the range is not empty.
  static Result<std::unique_ptr<ReplicaStream>> Open(Session& session, const wire::LocatedBlockProto& block,
                                                     const DataNode& node, uint64_t begin, uint64_t end, bool verify);

  // At least one byte, all verified, unless the range is used up. Whole chunks go straight into `buffer`.
  Result<size_t> Read(std::span<char> buffer);

  [[nodiscard]] const DataNode& node() const { return node_; }

 private:
  ReplicaStream(Session& session, const DataNode& node) : session_(session), node_(node) {}

  Result<> StartPacket();
  Result<> ReceiveChunks(std::span<char> target);
  void Finish();

  Session& session_;
  DataNode node_;
  wire::Socket socket_;
  ChunkChecksums checksums_;
  bool verifies_ = true;

  uint64_t position_ = 0;  // Of the next byte for the caller.
  uint64_t end_ = 0;
  uint64_t received_ = 0;  // Of the next byte from the socket.
  uint64_t packet_start_ = 0;
  uint64_t packet_end_ = 0;
  std::string packet_crcs_;

  // For reads that are small or start within a chunk. It holds the bytes just before received_.
  AlignedBuffer staging_;
  size_t staged_ = 0;
};

}  // namespace sengi::client
