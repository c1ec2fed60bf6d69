#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "base/result.h"
#include "client/hdfs/open_file.h"
#include "client/hdfs/pipeline.h"

namespace sengi::client {

// Gets a file's packets, block after block, onto DataNodes, whichever of them fail. For one thread at a time.
//
// A packet is kept until every DataNode of the pipeline has acknowledged it. When one fails before any has, the block
// is abandoned for another. Later the others take a new generation stamp, which makes the failed one's replica stale,
// and the packets are sent again. A write fails only when every DataNode that has the block stays away or refuses.
class BlockWriter {
 public:
  // `last` is the file's last block, if the NameNode named one. With locations, writing goes on in it.
  BlockWriter(const OpenFileHandle& file, std::optional<wire::LocatedBlockProto> last);

  // Of settings.packet_bytes.
  AlignedBuffer TakeBuffer();

  // Queues `size` bytes for `offset` of the current block. With none, it is only a request to sync.
  void Add(AlignedBuffer data, uint32_t size, uint64_t offset, bool sync = false);
  // Sends what is queued, and waits only if too much is unacknowledged.
  Result<> Send();
  // Sends what is queued and waits for all of it.
  Result<> Drain();
  // Has the current block, if any, synced and finalized. The next packet starts a new one.
  Result<> EndBlock();
  void KeepAlive();

  [[nodiscard]] bool IsInBlock() const { return state_ != State::kBetweenBlocks || !unacked_.empty(); }
  // The last block that the file is known to have, with its acknowledged length.
  [[nodiscard]] std::optional<wire::ExtendedBlockProto> LastBlock() const;

 private:
  enum class State : uint8_t { kBetweenBlocks, kBeforeAppend, kStreaming };

  void AddLastPacket();
  Result<> Transmit(size_t max_unacked);
  Result<> Stream(size_t max_unacked);
  void Acknowledge();
  Result<> StartBlock();
  Result<wire::LocatedBlockProto> AllocateBlock();
  Result<> Rebuild(Pipeline::Stage stage, std::optional<Error> failure);
  Result<> RebuildOnAnyOf(const wire::LocatedBlockProto& holders, Pipeline::Stage stage);
  Result<std::optional<Error>> Restamp(Pipeline::Stage stage);
  void DropCulprit();
  void RecruitDataNode();

  const OpenFileHandle& file_;
  Session& session_;
  State state_ = State::kBetweenBlocks;
  std::optional<wire::LocatedBlockProto> block_;  // Its length is what has been acknowledged.
  std::optional<Pipeline> pipeline_;
  std::vector<DataNode> failed_nodes_;

  std::deque<Packet> unacked_;
  size_t sent_packets_ = 0;  // Of those, on this pipeline.
  uint64_t sent_bytes_ = 0;  // Of the block, on any pipeline.
  int64_t next_seqno_ = 0;
  int recoveries_without_progress_ = 0;
  std::vector<AlignedBuffer> spare_buffers_;
};

}  // namespace sengi::client
