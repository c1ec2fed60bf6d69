#include "client/hdfs/block_writer.h"

#include <algorithm>

#include "client/hdfs/backoff.h"

namespace sengi::client {
namespace {

using Op = wire::OpWriteBlockProto;

// Enough to fill 10 Gbit/s over a millisecond's round trip, and little enough for dozens of writers at once.
constexpr size_t kWindowBytes = size_t{2} << 20;
// Acks are not read while a packet is sent, so all of a window's must fit in the socket's buffer.
constexpr size_t kMaxWindowPackets = 80;
constexpr int kMaxRecoveriesWithoutProgress = 5;

}  // namespace

BlockWriter::BlockWriter(const OpenFileHandle& file, std::optional<wire::LocatedBlockProto> last)
    : file_(file), session_(*file.session), block_(std::move(last)) {
  if (!block_ || block_->locs().empty()) return;
  KeepNodes(*block_, [](const DataNode&) { return true; });
  state_ = State::kBeforeAppend;
  sent_bytes_ = block_->b().numbytes();
}

AlignedBuffer BlockWriter::TakeBuffer() {
  if (spare_buffers_.empty()) return AlignedBuffer(session_.settings.packet_bytes);
  AlignedBuffer buffer = std::move(spare_buffers_.back());
  spare_buffers_.pop_back();
  return buffer;
}

void BlockWriter::Add(AlignedBuffer data, uint32_t size, uint64_t offset, bool sync) {
  const ChunkChecksums& checksums = session_.settings.checksums;
  const auto crc_bytes = static_cast<uint32_t>(checksums.SizeFor(size));
  Packet packet{.header = {.offset = offset,
                           .seqno = next_seqno_++,
                           .data_bytes = size,
                           .checksum_bytes = crc_bytes,
                           .sync = sync},
                .crcs = std::string(crc_bytes, '\0'),
                .data = std::move(data)};
  if (crc_bytes > 0) checksums.Compute({packet.data.data(), size}, packet.crcs.data());
  unacked_.push_back(std::move(packet));
}

void BlockWriter::AddLastPacket() {
  Add({}, 0, unacked_.empty() ? block_->b().numbytes() : unacked_.back().End(), true);
  unacked_.back().header.is_last = true;
}

Result<> BlockWriter::Send() {
  return Transmit(std::clamp<size_t>(kWindowBytes / session_.settings.packet_bytes, 1, kMaxWindowPackets));
}

Result<> BlockWriter::Drain() { return Transmit(0); }

// Recovery must know whether the replicas may be finalized, so the last packet waits for all the others' acks. Only a
// block that is still wholly in memory goes out at once, since it can be abandoned instead.
Result<> BlockWriter::EndBlock() {
  if (state_ != State::kStreaming && unacked_.empty()) return Ok();
  if (state_ != State::kBetweenBlocks) {
    BOOST_OUTCOME_TRY(Drain());
  }
  AddLastPacket();
  BOOST_OUTCOME_TRY(Drain());
  pipeline_.reset();
  state_ = State::kBetweenBlocks;
  return Ok();
}

void BlockWriter::KeepAlive() {
  if (!pipeline_) return;
  while (sent_packets_ > 0 && pipeline_->HasAck() && pipeline_->AwaitAck(unacked_.front().header.seqno)) Acknowledge();
  if (unacked_.empty()) pipeline_->SendHeartbeat();
}

std::optional<wire::ExtendedBlockProto> BlockWriter::LastBlock() const {
  return block_ ? std::optional(block_->b()) : std::nullopt;
}

Result<> BlockWriter::Transmit(size_t max_unacked) {
  if (unacked_.empty()) return Ok();
  if (state_ == State::kBetweenBlocks) {
    BOOST_OUTCOME_TRY(StartBlock());
  }
  if (state_ == State::kBeforeAppend) {
    BOOST_OUTCOME_TRY(Rebuild(Op::PIPELINE_SETUP_APPEND, std::nullopt));
  }
  state_ = State::kStreaming;
  while (true) {
    const Result<> streamed = Stream(max_unacked);
    if (streamed) return Ok();
    if (block_->locs_size() == 1 && ++recoveries_without_progress_ > kMaxRecoveriesWithoutProgress) {
      return Fail(streamed.error().code, "Could not write {}: {}", file_.path, streamed.error().Message());
    }
    const bool is_closing = unacked_.front().header.is_last;
    BOOST_OUTCOME_TRY(
        Rebuild(is_closing ? Op::PIPELINE_CLOSE_RECOVERY : Op::PIPELINE_SETUP_STREAMING_RECOVERY, streamed.error()));
    if (is_closing) unacked_.clear();
  }
}

Result<> BlockWriter::Stream(size_t max_unacked) {
  for (; sent_packets_ < unacked_.size(); ++sent_packets_) {
    sent_bytes_ = std::max(sent_bytes_, unacked_[sent_packets_].End());
    BOOST_OUTCOME_TRY(pipeline_->Send(unacked_[sent_packets_]));
  }
  // Acks that have come are taken early, so that the same few buffers stay in the processor's cache.
  while (unacked_.size() > max_unacked || (unacked_.size() > 1 && pipeline_->HasAck())) {
    BOOST_OUTCOME_TRY(pipeline_->AwaitAck(unacked_.front().header.seqno));
    Acknowledge();
  }
  return Ok();
}

void BlockWriter::Acknowledge() {
  Packet& packet = unacked_.front();
  block_->mutable_b()->set_numbytes(packet.End());
  if (packet.data) spare_buffers_.push_back(std::move(packet.data));
  if (packet.header.is_last) pipeline_->Recycle();
  unacked_.pop_front();
  --sent_packets_;
  recoveries_without_progress_ = 0;
}

Result<> BlockWriter::StartBlock() {
  std::erase_if(failed_nodes_, [&](const DataNode& node) { return !session_.datanodes.HasFailedLately(node); });
  Backoff backoff(session_.settings.retry_timeout);
  std::optional<Error> failure;
  for (int refusals = 0;;) {
    Result<wire::LocatedBlockProto> block = AllocateBlock();
    const bool may_come_back = failure && wire::IsNetworkFailure(*failure);
    if (!block && block.error().code == Errc::kIo && may_come_back && backoff.Wait()) continue;
    if (!block && failure) return Fail(block.error().code, "{} ({})", block.error().Message(), failure->Message());
    if (!block) return block.error();

    pipeline_.emplace(session_, block.value());
    Result<> started =
        pipeline_->Connect({.block_size = file_.block_size, .lazy_persist = file_.lazy_persist}, unacked_);
    const bool is_whole = unacked_.back().header.is_last;
    for (size_t i = 0; started && is_whole && i < unacked_.size(); ++i)
      started = pipeline_->AwaitAck(unacked_[i].header.seqno);
    if (started) {
      block_ = std::move(block.value());
      sent_packets_ = unacked_.size();
      sent_bytes_ = unacked_.back().End();
      while (is_whole && !unacked_.empty()) Acknowledge();
      return Ok();
    }

    failure = started.error();
    const DataNode& culprit = block.value().locs(pipeline_->culprit());
    failed_nodes_.push_back(culprit);
    session_.datanodes.NoteFailure(culprit);
    BOOST_OUTCOME_TRY(file_.AbandonBlock(block.value().b()));
    if (!wire::IsNetworkFailure(*failure) && failed_nodes_.size() == 1) ++refusals;
    if (refusals > kMaxRecoveriesWithoutProgress || !backoff.Wait()) {
      return Fail(failure->code, "Could not write {}: {}", file_.path, failure->Message());
    }
  }
}

// DataNodes that failed are avoided only while there are others.
Result<wire::LocatedBlockProto> BlockWriter::AllocateBlock() {
  Result<wire::LocatedBlockProto> block = file_.AddBlock(LastBlock(), failed_nodes_);
  if (block || failed_nodes_.empty()) return block;
  if (block.error().code != Errc::kIo && block.error().code != Errc::kDiskFull) return block;
  failed_nodes_.clear();
  return file_.AddBlock(LastBlock(), failed_nodes_);
}

// Sets the pipeline up again, without one DataNode after another. `failure` is why it broke, if it did.
Result<> BlockWriter::Rebuild(Pipeline::Stage stage, std::optional<Error> failure) {
  const wire::LocatedBlockProto holders = *block_;
  if (!failure) {
    BOOST_OUTCOME_TRY(failure, Restamp(stage));
    stage = Op::PIPELINE_SETUP_APPEND_RECOVERY;
  }
  while (failure && block_->locs_size() > 1) {
    DropCulprit();
    if (stage == Op::PIPELINE_SETUP_STREAMING_RECOVERY) RecruitDataNode();
    BOOST_OUTCOME_TRY(failure, Restamp(stage));
  }
  return failure ? RebuildOnAnyOf(holders, stage) : Ok();
}

// The last resort. Each of `holders` has every acknowledged byte, and one may have been blamed for a neighbour's stall,
// or be restarting.
Result<> BlockWriter::RebuildOnAnyOf(const wire::LocatedBlockProto& holders, Pipeline::Stage stage) {
  Backoff backoff(session_.settings.retry_timeout);
  std::optional<Error> failure;
  for (bool is_worth_waiting = true; is_worth_waiting && (!failure || backoff.Wait());) {
    is_worth_waiting = false;
    for (int i = 0; i < holders.locs_size(); ++i) {
      KeepNodes(*block_, [](const DataNode&) { return false; });
      AppendNode(*block_, holders, i);
      BOOST_OUTCOME_TRY(failure, Restamp(stage));
      if (!failure) return Ok();
      is_worth_waiting = is_worth_waiting || wire::IsNetworkFailure(*failure);
    }
  }
  return Fail(failure->code, "Could not write {}, as no DataNode with its last block is left: {}", file_.path,
              failure->Message());
}

// One try at the block's locations under a new stamp. The value is a DataNode's failure, and the error the NameNode's.
Result<std::optional<Error>> BlockWriter::Restamp(Pipeline::Stage stage) {
  BOOST_OUTCOME_TRY(const wire::LocatedBlockProto renewed, file_.NewStamp(block_->b()));
  const uint64_t stamp = renewed.b().generationstamp();
  *block_->mutable_blocktoken() = renewed.blocktoken();
  pipeline_.emplace(session_, *block_);
  sent_packets_ = 0;
  const Result<> connected = pipeline_->Connect({stage, file_.block_size, sent_bytes_, stamp, file_.lazy_persist});
  if (!connected) return outcome::success(std::optional(connected.error()));
  const wire::ExtendedBlockProto old_block = block_->b();
  block_->mutable_b()->set_generationstamp(stamp);
  BOOST_OUTCOME_TRY(file_.UpdatePipeline(old_block, *block_));
  return outcome::success(std::optional<Error>());
}

void BlockWriter::DropCulprit() {
  failed_nodes_.push_back(block_->locs(pipeline_->culprit()));
  session_.datanodes.NoteFailure(failed_nodes_.back());
  KeepNodes(*block_,
            [name = NameOfNode(failed_nodes_.back())](const DataNode& node) { return NameOfNode(node) != name; });
}

// Tries to make up for a lost DataNode. Without one the block is short of a replica only until the NameNode repairs it.
void BlockWriter::RecruitDataNode() {
  if (!session_.settings.replaces_datanodes || block_->locs_size() >= file_.replication) return;
  const Result<wire::LocatedBlockProto> offer = file_.AddDataNode(*block_, failed_nodes_);
  if (!offer) return;
  const auto& offered = offer.value().locs();
  const auto recruit = std::ranges::find_if(offered, [&](const DataNode& node) {
    return std::ranges::find(block_->locs(), NameOfNode(node), NameOfNode) == block_->locs().end();
  });
  if (recruit == offered.end()) return;
  const auto index = static_cast<int>(recruit - offered.begin());

  wire::OpTransferBlockProto op;
  session_.FillHeader(*op.mutable_header(), *block_);
  *op.mutable_header()->mutable_baseheader()->mutable_token() = offer.value().blocktoken();
  *op.add_targets() = *recruit;
  op.add_targetstoragetypes(offer.value().storagetypes(index));
  op.add_targetstorageids(offer.value().storageids(index));
  std::string request;
  wire::AppendOp(request, wire::Op::kTransferBlock, op);
  wire::BlockOpResponseProto response;
  if (session_.datanodes.Ask(block_->locs(0), request, response)) {
    AppendNode(*block_, offer.value(), index);
  } else {
    failed_nodes_.push_back(*recruit);
  }
}

}  // namespace sengi::client
