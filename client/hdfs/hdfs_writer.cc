#include "client/hdfs/hdfs_writer.h"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "client/buffered_writer.h"
#include "client/hdfs/block_writer.h"
#include "wire/proto/namespace.pb.h"
#include "wire/proto/writing.pb.h"

namespace sengi::client {
namespace {

// Cuts a file's bytes into packets and blocks.
class HdfsWriter final : public BufferedWriter, WriterKeeper::Writer {
 public:
  HdfsWriter(OpenFileHandle file, uint64_t length, const std::optional<wire::LocatedBlockProto>& last)
      : BufferedWriter(length),
        file_(std::move(file)),
        blocks_(std::in_place, file_, last),
        offset_(blocks_->IsInBlock() ? last->b().numbytes() : 0) {
    file_.session->keeper.Add(*this);
  }
  ~HdfsWriter() override { Abort(); }

  [[nodiscard]] uint64_t FileId() const override { return file_.id; }

 private:
  // A packet that starts within a chunk, as after an append, has to stop at that chunk's end.
  [[nodiscard]] uint32_t Capacity() const {
    const Settings& settings = file_.session->settings;
    const uint32_t into_chunk = offset_ % settings.checksums.chunk_bytes;
    const uint32_t most = into_chunk > 0 ? settings.checksums.chunk_bytes - into_chunk : settings.packet_bytes;
    return static_cast<uint32_t>(std::min<uint64_t>(most, file_.block_size - offset_));
  }

  Result<std::span<char>> Room() override {
    if (!buffer_ || filled_ == Capacity()) {
      const std::scoped_lock lock(mutex_);
      QueuePacket();
      BOOST_OUTCOME_TRY(offset_ == file_.block_size ? EndBlock() : blocks_->Send());
      if (!buffer_) buffer_ = blocks_->TakeBuffer();
    }
    return buffer_.span().subspan(filled_, Capacity() - filled_);
  }

  void Fill(size_t bytes) override { filled_ += bytes; }

  Result<> Push(bool to_disk) override {
    const std::scoped_lock lock(mutex_);
    QueuePacket();
    const uint64_t block_length = offset_ + filled_;
    if (!blocks_->IsInBlock()) return to_disk ? file_.Fsync(std::nullopt) : Ok();
    // Apache's DataNode ignores the flag on a packet whose bytes it has, so it gets one of its own.
    if (to_disk) blocks_->Add({}, 0, block_length, true);
    BOOST_OUTCOME_TRY(blocks_->Drain());
    if (!to_disk && is_block_durable_at_namenode_) return Ok();
    is_block_durable_at_namenode_ = true;
    return file_.Fsync(to_disk ? std::optional(block_length) : std::nullopt);
  }

  Result<> Finish() override {
    const std::scoped_lock lock(mutex_);
    QueuePacket(false);
    BOOST_OUTCOME_TRY(EndBlock());
    return file_.Complete(blocks_->LastBlock());
  }

  void Release() override {
    file_.session->keeper.Remove(*this);
    blocks_.reset();
    buffer_ = {};
  }

  void KeepAlive() override {
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) blocks_->KeepAlive();
  }

  // An unfinished chunk stays in the buffer and is sent again when it has grown, with the checksum of all of it.
  void QueuePacket(bool more_may_follow = true) {
    if (filled_ == resent_) return;
    const uint64_t end = offset_ + filled_;
    const uint32_t into_chunk = end % file_.session->settings.checksums.chunk_bytes;
    resent_ = more_may_follow && end < file_.block_size ? std::min(into_chunk, filled_) : 0;
    AlignedBuffer next = resent_ > 0 ? blocks_->TakeBuffer() : AlignedBuffer();
    if (next) std::memcpy(next.data(), buffer_.data() + (filled_ - resent_), resent_);
    blocks_->Add(std::exchange(buffer_, std::move(next)), filled_, offset_);
    offset_ = end - resent_;
    filled_ = resent_;
  }

  Result<> EndBlock() {
    offset_ = 0;
    is_block_durable_at_namenode_ = false;
    return blocks_->EndBlock();
  }

  const OpenFileHandle file_;
  std::mutex mutex_;  // Guards blocks_ against the keeper's thread.
  std::optional<BlockWriter> blocks_;
  AlignedBuffer buffer_;
  uint64_t offset_;  // Of the buffer's start, in the block.
  uint32_t filled_ = 0;
  uint32_t resent_ = 0;  // The bytes at the buffer's start that an earlier packet held too.
  bool is_block_durable_at_namenode_ = false;
};

OpenFileHandle HandleOf(std::shared_ptr<Session> session, const std::string& path,
                        const wire::HdfsFileStatusProto& status) {
  return {std::move(session), path, status.fileid(), status.blocksize(), static_cast<int>(status.block_replication())};
}

Result<> RequireWritable(const std::string& path, const wire::HdfsFileStatusProto& status) {
  if (status.blocksize() == 0) return Fail(Errc::kIo, "The NameNode gave no block size for {}", path);
  return RequirePlainBlocks(path, status.has_ecpolicy(), status.has_fileencryptioninfo());
}

// Tidies up after a refusal, which stays the error that the caller gets.
void RemoveNewFile(const OpenFileHandle& file) {
  wire::DeleteRequestProto request;
  wire::DeleteResponseProto response;
  request.set_src(file.path);
  request.set_recursive(false);
  std::ignore = file.session->namenode.Call("delete", request, response);
}

}  // namespace

Result<std::unique_ptr<FileWriter>> CreateHdfsFile(std::shared_ptr<Session> session, std::string_view path,
                                                   const CreateOptions& options) {
  const Settings& settings = session->settings;
  const uint64_t block_size = options.block_size != 0 ? options.block_size : settings.block_bytes;
  if (block_size % settings.checksums.chunk_bytes != 0) {
    return Fail(Errc::kInvalidArgument, "Invalid values: dfs.bytes-per-checksum (={}) must divide block size (={}).",
                settings.checksums.chunk_bytes, block_size);
  }
  const uint16_t mode = options.mode.value_or(0666);
  wire::CreateRequestProto request;
  wire::CreateResponseProto response;
  request.set_src(std::string(path));
  request.mutable_masked()->set_perm(options.apply_umask ? mode & ~settings.umask : mode);
  request.mutable_unmasked()->set_perm(options.mode_under_default_acl.value_or(mode));
  request.set_clientname(session->client_name);
  request.set_createflag(wire::CREATE | (options.overwrite ? wire::OVERWRITE : 0) |
                         (options.lazy_persist ? wire::LAZY_PERSIST : 0));
  request.set_createparent(options.create_parents);
  request.set_replication(options.replication != 0 ? options.replication : settings.replication);
  request.set_blocksize(block_size);
  BOOST_OUTCOME_TRY(session->namenode.CallOnPath("create", request, request.mutable_src(), response));

  OpenFileHandle file = HandleOf(std::move(session), request.src(), response.fs());
  file.lazy_persist = options.lazy_persist;
  if (const Result<> writable = RequireWritable(file.path, response.fs()); !writable) {
    RemoveNewFile(file);
    return writable.error();
  }
  return std::make_unique<HdfsWriter>(std::move(file), 0, std::nullopt);
}

Result<std::unique_ptr<FileWriter>> AppendToHdfsFile(std::shared_ptr<Session> session, std::string_view path,
                                                     const AppendOptions& options) {
  wire::AppendRequestProto request;
  wire::AppendResponseProto response;
  request.set_src(std::string(path));
  request.set_clientname(session->client_name);
  request.set_flag(wire::APPEND | (options.new_block ? wire::NEW_BLOCK : 0));
  BOOST_OUTCOME_TRY(session->namenode.CallOnPath("append", request, request.mutable_src(), response));

  OpenFileHandle file = HandleOf(std::move(session), request.src(), response.stat());
  std::optional<wire::LocatedBlockProto> last;
  if (response.has_block()) last = response.block();
  if (last && options.new_block) last->clear_locs();
  Result<> writable = RequireWritable(file.path, response.stat());
  if (writable && last && !options.new_block && last->locs().empty()) {
    writable = Fail(Errc::kBlockMissing, "Cannot append to {}: no DataNode has its last block", file.path);
  }
  if (!writable) {
    std::ignore = file.Complete(last ? std::optional(last->b()) : std::nullopt);
    return writable.error();
  }
  return std::make_unique<HdfsWriter>(std::move(file), response.stat().length(), last);
}

}  // namespace sengi::client
