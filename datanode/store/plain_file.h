#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/checksum.h"
#include "base/file.h"
#include "datanode/store/disk.h"

namespace sengi::datanode {

// A length that was synced, with the CRC of its partial last chunk. Later bytes overwrite that CRC in the list, so
// without this a torn append could spoil bytes that were safe before it.
struct Checkpoint {
  uint64_t length = 0;
  uint32_t tail_crc = 0;  // 0 if the last chunk is whole.

  bool operator==(const Checkpoint&) const = default;
};

// The start of a checksum file. It lies within one sector, so it changes atomically.
struct ChecksumHeader {
  static constexpr size_t kBytes = 48;

  uint64_t block_id = 0;
  ChunkChecksums checksums;
  Checkpoint latest;    // Its data is durable, but its CRCs may not be: they are synced together with the header.
  Checkpoint previous;  // Wholly durable.

  // Errc::kCorrupt unless it is intact and names this block.
  static Result<ChecksumHeader> Read(int file, uint64_t block_id);
  [[nodiscard]] std::string Encode() const;
  [[nodiscard]] uint64_t OffsetOfCrc(uint64_t data_offset) const {
    return kBytes + data_offset / checksums.chunk_bytes * ChunkChecksums::kCrcBytes;
  }
};

// A plain replica's two open files: the block's bytes, and a header followed by a CRC for each chunk.
class PlainFile {
 public:
  PlainFile(Disk& disk, Descriptor data, Descriptor crcs, const ChecksumHeader& header)
      : disk_(&disk), data_(std::move(data)), crcs_(std::move(crcs)), header_(header) {}

  Result<> WriteHeader();
  // `crcs` starts with that of the chunk that holds `offset`.
  Result<> Write(uint64_t offset, std::string_view data, std::string_view crcs);
  // Has the kernel begin to write a range out, so that the next sync is short.
  void StartWriteBack(uint64_t offset, uint64_t size_bytes) const;
  // Makes both files durable. `end` is what they hold.
  Result<> Sync(Checkpoint end);
  // Drops what lies beyond `end`, durably.
  Result<> Cut(Checkpoint end);

  // The longest prefix that the CRCs vouch for, after a crash.
  [[nodiscard]] Result<Checkpoint> FindIntactEnd() const;

  [[nodiscard]] const ChecksumHeader& header() const { return header_; }
  // The data and the CRCs.
  std::pair<Descriptor, Descriptor> Release() && { return {std::move(data_), std::move(crcs_)}; }

 private:
  [[nodiscard]] Checkpoint EndWithinChunk(uint64_t chunk_start, std::string_view chunk, std::string_view crc) const;

  Disk* disk_;
  Descriptor data_;
  Descriptor crcs_;
  ChecksumHeader header_;
};

}  // namespace sengi::datanode
