#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/checksum.h"

namespace sengi::datanode {

// A stored replica always has CRCs, even if its writer sent none.
inline std::optional<ChunkChecksums> StoredChecksums(uint32_t type, uint32_t chunk_bytes) {
  constexpr uint32_t kLargestChunkBytes = uint32_t{16} << 20;
  const bool is_crc =
      type == static_cast<uint32_t>(ChecksumType::kCrc32) || type == static_cast<uint32_t>(ChecksumType::kCrc32c);
  if (!is_crc || chunk_bytes == 0 || chunk_bytes > kLargestChunkBytes) return std::nullopt;
  return ChunkChecksums{static_cast<ChecksumType>(type), chunk_bytes};
}

// About `bytes`, as a whole number of chunks and at least one.
inline size_t WholeChunks(const ChunkChecksums& checksums, size_t bytes) {
  return std::max<size_t>(1, bytes / checksums.chunk_bytes) * checksums.chunk_bytes;
}

inline uint64_t RoundUpToChunk(const ChunkChecksums& checksums, uint64_t offset) {
  return (offset + checksums.chunk_bytes - 1) / checksums.chunk_bytes * checksums.chunk_bytes;
}

}  // namespace sengi::datanode
