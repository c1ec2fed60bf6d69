#include "datanode/store/replica_reader.h"

#include <fcntl.h>

#include <algorithm>
#include <tuple>

#include "base/endian.h"
#include "datanode/store/chunks.h"
#include "datanode/store/data_folder.h"
#include "datanode/store/segment_format.h"

namespace sengi::datanode {
namespace {

constexpr size_t kCrcBytes = ChunkChecksums::kCrcBytes;
constexpr size_t kPieceBytes = size_t{256} << 10;

}  // namespace

Result<ReplicaReader> ReplicaReader::Open(const Replica& replica) {
  ReplicaReader reader(replica);
  if (replica.placement == Placement::kNowhere) return reader;
  const Result<> opened = replica.placement == Placement::kPacked ? reader.OpenPacked() : reader.OpenPlain();
  if (opened) return reader;
  return opened.error().code == Errc::kNotFound ? Error{Errc::kCorrupt, opened.error().detail} : opened.error();
}

Result<> ReplicaReader::OpenPacked() {
  BOOST_OUTCOME_TRY(data_, replica_.folder->log().OpenSegmentOf(replica_));
  crcs_start_ = replica_.place.offset + kRecordHeaderBytes;
  data_start_ = crcs_start_ + replica_.checksums.SizeFor(replica_.length);
  return Ok();
}

Result<> ReplicaReader::OpenPlain() {
  BOOST_OUTCOME_TRY(PlainFile file, replica_.folder->files().Open(replica_, O_RDONLY));
  const ChecksumHeader header = file.header();
  std::tie(data_, crcs_) = std::move(file).Release();
  crcs_start_ = ChecksumHeader::kBytes;
  replica_.checksums = header.checksums;
  if (replica_.is_finalized()) {
    if (header.latest.length != replica_.length) return Error{Errc::kCorrupt, "The checksum file has another length"};
    replica_.tail_crc = header.latest.tail_crc;
  }
  BOOST_OUTCOME_TRY(const uint64_t size_bytes, SizeOfFile(data_.get()));
  if (size_bytes < replica_.length) return Fail(Errc::kCorrupt, "The block file has only {} bytes", size_bytes);
  return Ok();
}

Result<> ReplicaReader::ReadCrcs(uint64_t offset, uint64_t data_bytes, char* crcs) const {
  const ChunkChecksums& checksums = replica_.checksums;
  size_t size = checksums.SizeFor(data_bytes);
  // In a plain file an appender may have replaced the partial chunk's CRC since.
  if (crcs_ && data_bytes % checksums.chunk_bytes != 0) {
    size -= kCrcBytes;
    StoreBigEndian(crcs + size, replica_.tail_crc);
  }
  return ReadExactlyAt(crcs_ ? crcs_.get() : data_.get(), {crcs, size}, crcs_start_ + checksums.SizeFor(offset));
}

Result<> ReplicaReader::ReadData(uint64_t offset, std::span<char> data) const {
  return ReadExactlyAt(data_.get(), data, data_start_ + offset);
}

Result<> ReplicaReader::ReadChecked(uint64_t offset, uint64_t end, const Visitor& visit) const {
  const ChunkChecksums& checksums = replica_.checksums;
  const uint64_t stored_end = std::min(replica_.length, RoundUpToChunk(checksums, end));
  std::string data;
  std::string crcs;
  for (; offset < end; offset += data.size()) {
    data.resize(std::min<uint64_t>(WholeChunks(checksums, kPieceBytes), stored_end - offset));
    crcs.resize(checksums.SizeFor(data.size()));
    BOOST_OUTCOME_TRY(ReadData(offset, data));
    BOOST_OUTCOME_TRY(ReadCrcs(offset, data.size(), crcs.data()));
    if (const std::optional<size_t> bad = checksums.FindMismatch(data, crcs.data())) {
      return Fail(Errc::kChecksum, "Checksum error in blk_{} at {}", replica_.id, offset + *bad);
    }
    if (offset + data.size() > end) {
      data.resize(end - offset);
      const std::string_view tail = std::string_view(data).substr(data.size() - end % checksums.chunk_bytes);
      checksums.Compute(tail, &crcs[crcs.size() - kCrcBytes]);
    }
    BOOST_OUTCOME_TRY(visit(offset, data, crcs));
  }
  return Ok();
}

Result<uint32_t> ReplicaReader::TailCrcAt(uint64_t length) const {
  uint32_t crc = 0;
  const auto keep = [&crc](uint64_t /*offset*/, std::string_view /*data*/, std::string_view crcs) {
    crc = LoadBigEndian<uint32_t>(crcs.data());
    return Ok();
  };
  BOOST_OUTCOME_TRY(ReadChecked(length - length % replica_.checksums.chunk_bytes, length, keep));
  return crc;
}

// A segment's pages hold other blocks too, and the kernel keeps those that the range covers only in part.
void ReplicaReader::DropFromCache() const {
  if (replica_.length == 0) return;
  ::posix_fadvise(data_.get(), static_cast<off_t>(data_start_), crcs_ ? 0 : static_cast<off_t>(replica_.length),
                  POSIX_FADV_DONTNEED);
  if (crcs_) ::posix_fadvise(crcs_.get(), 0, 0, POSIX_FADV_DONTNEED);
}

}  // namespace sengi::datanode
