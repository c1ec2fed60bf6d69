// Hadoop's framing of snappy and lz4. A block is its plain size, then chunks that add up to that size. A chunk is its
// compressed size, then its bytes. Sizes are big-endian and take four bytes.

#include <lz4.h>
#include <snappy-c.h>

#include <algorithm>
#include <string>

#include "base/codec_step.h"
#include "base/endian.h"
#include "base/shared_library.h"

namespace sengi {
namespace {

constexpr size_t kSizeBytes = sizeof(uint32_t);
constexpr size_t kMostChunkBytes = size_t{32} << 20;
// Even if it does not shrink, such a chunk fits the 256 KiB that Hadoop's readers have for it.
constexpr size_t kWrittenChunkBytes = size_t{192} << 10;

// Whole chunks, both ways. `out` is as large as the result may be, and the result's size is returned.
class ChunkCodec {
 public:
  explicit ChunkCodec(const char* file_name) : library_(file_name) {}
  virtual ~ChunkCodec() = default;
  [[nodiscard]] virtual size_t Compress(std::string_view in, std::span<char> out) const = 0;
  [[nodiscard]] virtual std::optional<size_t> Decompress(std::string_view in, std::span<char> out) const = 0;
  [[nodiscard]] const Result<>& status() const { return library_.status(); }

 protected:
  SharedLibrary library_;
};

class Snappy : public ChunkCodec {
 public:
  Snappy() : ChunkCodec("libsnappy.so.1") {}

  [[nodiscard]] size_t Compress(std::string_view in, std::span<char> out) const override {
    size_t size = out.size();
    Invariant(compress_(in.data(), in.size(), out.data(), &size) == SNAPPY_OK, "snappy has room");
    return size;
  }

  [[nodiscard]] std::optional<size_t> Decompress(std::string_view in, std::span<char> out) const override {
    size_t size = out.size();
    return decompress_(in.data(), in.size(), out.data(), &size) == SNAPPY_OK ? std::optional(size) : std::nullopt;
  }

 private:
  decltype(&snappy_compress) compress_ = SENGI_FUNCTION_OF(library_, snappy_compress);
  decltype(&snappy_uncompress) decompress_ = SENGI_FUNCTION_OF(library_, snappy_uncompress);
};

class Lz4 : public ChunkCodec {
 public:
  Lz4() : ChunkCodec("liblz4.so.1") {}

  [[nodiscard]] size_t Compress(std::string_view in, std::span<char> out) const override {
    return compress_(in.data(), out.data(), static_cast<int>(in.size()), static_cast<int>(out.size()));
  }

  [[nodiscard]] std::optional<size_t> Decompress(std::string_view in, std::span<char> out) const override {
    const int size = decompress_(in.data(), out.data(), static_cast<int>(in.size()), static_cast<int>(out.size()));
    return size >= 0 ? std::optional<size_t>(size) : std::nullopt;
  }

 private:
  decltype(&LZ4_compress_default) compress_ = SENGI_FUNCTION_OF(library_, LZ4_compress_default);
  decltype(&LZ4_decompress_safe) decompress_ = SENGI_FUNCTION_OF(library_, LZ4_decompress_safe);
};

const ChunkCodec& ChunkCodecOf(Codec codec) {
  if (codec == Codec::kSnappy) {
    static const Snappy snappy;
    return snappy;
  }
  static const Lz4 lz4;
  return lz4;
}

// Gathers input until a piece of known size is whole, and hands out the output made from it.
class BlockStep : public CodecStep {
 public:
  explicit BlockStep(Codec codec) : codec_(ChunkCodecOf(codec)) {}

 protected:
  bool Gather(std::string_view& in, size_t size_bytes) {
    const std::string_view taken = in.substr(0, size_bytes - gathered_.size());
    gathered_ += taken;
    in.remove_prefix(taken.size());
    return gathered_.size() == size_bytes;
  }

  // True if nothing is left to hand out.
  bool Drain(std::span<char>& out) {
    const size_t count = ready_.copy(out.data(), out.size());
    ready_.remove_prefix(count);
    out = out.subspan(count);
    return ready_.empty();
  }

  std::span<char> Room(size_t size_bytes) {
    if (output_.size() < size_bytes) output_.resize(size_bytes);
    return {output_.data(), size_bytes};
  }

  const ChunkCodec& codec_;
  std::string gathered_;
  std::string_view ready_;

 private:
  std::string output_;
};

class BlockDecoder : public BlockStep {
 public:
  using BlockStep::BlockStep;

  Result<bool> Run(std::string_view& in, std::span<char>& out, bool /*is_last*/) override {
    while (Drain(out) && Gather(in, chunk_bytes_.value_or(kSizeBytes))) {
      BOOST_OUTCOME_TRY(chunk_bytes_ ? TakeChunk() : TakeSize());
      gathered_.clear();
    }
    return ready_.empty() && gathered_.empty() && block_bytes_left_ == 0;
  }

 private:
  Result<> TakeSize() {
    constexpr std::string_view kLz4ToolMark = "\x04\x22\x4d\x18";
    constexpr std::string_view kSnappyToolMark{"\xff\x06\x00\x00", 4};
    if (gathered_ == kLz4ToolMark || gathered_ == kSnappyToolMark) {
      return Error{Errc::kCorrupt, "it has the framing of the command-line tool, and Hadoop has one of its own"};
    }
    const auto size = LoadBigEndian<uint32_t>(gathered_.data());
    if (block_bytes_left_ == 0) {
      block_bytes_left_ = size;
    } else if (size <= kMostChunkBytes) {
      chunk_bytes_ = size;
    } else {
      return Fail(Errc::kCorrupt, "a chunk claims {} bytes, and the limit is {}", size, kMostChunkBytes);
    }
    return Ok();
  }

  Result<> TakeChunk() {
    const std::span<char> room = Room(std::min(block_bytes_left_, kMostChunkBytes));
    const std::optional<size_t> size = codec_.Decompress(gathered_, room);
    if (!size) return Error{Errc::kCorrupt, "it is damaged"};
    ready_ = {room.data(), *size};
    block_bytes_left_ -= *size;
    chunk_bytes_.reset();
    return Ok();
  }

  size_t block_bytes_left_ = 0;
  std::optional<size_t> chunk_bytes_;
};

class BlockEncoder : public BlockStep {
 public:
  using BlockStep::BlockStep;

  Result<bool> Run(std::string_view& in, std::span<char>& out, bool is_last) override {
    while (Drain(out) && (Gather(in, kWrittenChunkBytes) || (is_last && !gathered_.empty()))) {
      const std::span<char> room = Room(2 * kWrittenChunkBytes);
      const size_t size = codec_.Compress(gathered_, room.subspan(2 * kSizeBytes));
      StoreBigEndian(room.data(), static_cast<uint32_t>(gathered_.size()));
      StoreBigEndian(room.data() + kSizeBytes, static_cast<uint32_t>(size));
      ready_ = {room.data(), 2 * kSizeBytes + size};
      gathered_.clear();
    }
    return ready_.empty() && gathered_.empty();
  }
};

}  // namespace

NewCodecStep NewBlockDecoder(Codec codec) {
  BOOST_OUTCOME_TRY(ChunkCodecOf(codec).status());
  return std::make_unique<BlockDecoder>(codec);
}

NewCodecStep NewBlockEncoder(Codec codec) {
  BOOST_OUTCOME_TRY(ChunkCodecOf(codec).status());
  return std::make_unique<BlockEncoder>(codec);
}

}  // namespace sengi
