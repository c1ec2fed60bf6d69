#include <openssl/evp.h>

#include <algorithm>

#include "base/endian.h"
#include "datanode/transfer/messages.h"
#include "datanode/transfer/ops.h"

namespace sengi::datanode {
namespace {

constexpr size_t kCrcBytes = ChunkChecksums::kCrcBytes;
constexpr uint64_t kChunksPerPiece = 16384;

// Shows `visit` the CRCs of the first `length` bytes, piece by piece, with the number of data bytes that each covers.
Result<> VisitCrcs(const ReplicaReader& reader, uint64_t length,
                   const std::function<void(std::string_view crcs, uint64_t data_bytes)>& visit) {
  const ChunkChecksums& checksums = reader.replica().checksums;
  const uint64_t tail_bytes = length % checksums.chunk_bytes;
  std::string crcs;
  for (uint64_t offset = 0, size = 0; offset < length - tail_bytes; offset += size) {
    size = std::min(kChunksPerPiece * checksums.chunk_bytes, length - tail_bytes - offset);
    crcs.resize(checksums.SizeFor(size));
    BOOST_OUTCOME_TRY(reader.ReadCrcs(offset, size, crcs.data()));
    visit(crcs, size);
  }
  if (tail_bytes == 0) return Ok();
  BOOST_OUTCOME_TRY(const uint32_t tail_crc, reader.TailCrcAt(length));
  crcs.clear();
  AppendBigEndian(crcs, tail_crc);
  visit(crcs, tail_bytes);
  return Ok();
}

Result<std::string> Md5OfCrcs(const ReplicaReader& reader, uint64_t length) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> md5(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (EVP_DigestInit(md5.get(), EVP_md5()) != 1) return Error{Errc::kUnsupported, "OpenSSL offers no MD5 here"};
  BOOST_OUTCOME_TRY(VisitCrcs(reader, length, [&](std::string_view crcs, uint64_t /*data_bytes*/) {
    EVP_DigestUpdate(md5.get(), crcs.data(), crcs.size());
  }));
  std::string digest(EVP_MD_CTX_get_size(md5.get()), '\0');
  EVP_DigestFinal(md5.get(), reinterpret_cast<unsigned char*>(digest.data()), nullptr);
  return digest;
}

Result<std::string> CompositeCrc(const ReplicaReader& reader, uint64_t length) {
  const ChunkChecksums& checksums = reader.replica().checksums;
  uint32_t whole = 0;
  BOOST_OUTCOME_TRY(VisitCrcs(reader, length, [&](std::string_view crcs, uint64_t data_bytes) {
    const uint64_t bytes_per_crc = std::min<uint64_t>(checksums.chunk_bytes, data_bytes);
    for (size_t at = 0; at < crcs.size(); at += kCrcBytes) {
      whole = CombineCrcs(checksums.type, whole, LoadBigEndian<uint32_t>(&crcs[at]), bytes_per_crc);
    }
  }));
  std::string bytes;
  AppendBigEndian(bytes, whole);
  return bytes;
}

Result<wire::BlockOpResponseProto> Compute(ReplicaStore& store, const wire::OpBlockChecksumProto& request) {
  const wire::ExtendedBlockProto& block = request.header().block();
  BOOST_OUTCOME_TRY(const ReplicaReader reader, store.Read(VersionOf(block)));
  const Replica& replica = reader.replica();
  const uint64_t length = block.has_numbytes() ? std::min(block.numbytes(), replica.length) : replica.length;
  const wire::BlockChecksumTypeProto kind = request.blockchecksumoptions().blockchecksumtype();
  BOOST_OUTCOME_TRY(std::string value, (kind == wire::MD5CRC ? Md5OfCrcs : CompositeCrc)(reader, length));

  wire::BlockOpResponseProto response = SuccessResponse();
  wire::OpBlockChecksumResponseProto& checksum = *response.mutable_checksumresponse();
  checksum.set_bytespercrc(replica.checksums.chunk_bytes);
  checksum.set_crcperblock(replica.checksums.SizeFor(replica.length) / kCrcBytes);
  checksum.set_blockchecksum(std::move(value));
  checksum.set_crctype(static_cast<wire::ChecksumTypeProto>(replica.checksums.type));
  checksum.mutable_blockchecksumoptions()->set_blockchecksumtype(kind);
  return response;
}

}  // namespace

Result<> ServeChecksum(const TransferContext& context, wire::Socket& socket,
                       const wire::OpBlockChecksumProto& request) {
  BOOST_OUTCOME_TRY(const auto response, AnswerIfFailed(socket, Compute(context.store, request)));
  return SendMessage(socket, response);
}

}  // namespace sengi::datanode
