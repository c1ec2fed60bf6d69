#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace sengi {

// The numbers are those of the wire protocol.
enum class ChecksumType : uint8_t { kNone = 0, kCrc32 = 1, kCrc32c = 2 };

// The CRC of `bytes`, or of the earlier bytes followed by them if `earlier` is those bytes' CRC.
uint32_t Crc(ChecksumType type, std::string_view bytes, uint32_t earlier = 0);

// The CRC of two runs of bytes end to end, from the CRC of each.
uint32_t CombineCrcs(ChecksumType type, uint32_t first, uint32_t second, uint64_t second_size_bytes);

// HDFS's protection of block data: a big-endian CRC for each chunk, of which the last may be short.
struct ChunkChecksums {
  static constexpr size_t kCrcBytes = 4;

  ChecksumType type = ChecksumType::kCrc32c;
  uint32_t chunk_bytes = 512;

  // The bytes of CRCs that `data_bytes` of data have.
  [[nodiscard]] uint64_t SizeFor(uint64_t data_bytes) const {
    return type == ChecksumType::kNone ? 0 : (data_bytes + chunk_bytes - 1) / chunk_bytes * kCrcBytes;
  }

  // `crcs` has SizeFor(data.size()) bytes.
  void Compute(std::string_view data, char* crcs) const;
  // The offset in `data` of the first chunk that does not match its CRC.
  [[nodiscard]] std::optional<size_t> FindMismatch(std::string_view data, const char* crcs) const;

  bool operator==(const ChunkChecksums&) const = default;
};

}  // namespace sengi
