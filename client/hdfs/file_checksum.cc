#include "client/hdfs/file_checksum.h"

#include <openssl/evp.h>

#include <bit>

#include "base/endian.h"
#include "base/shared_library.h"
#include "client/hdfs/block_map.h"
#include "wire/data_transfer.h"

namespace sengi::client {
namespace {

constexpr size_t kMd5Bytes = 16;

struct BlockChecksum {
  wire::OpBlockChecksumResponseProto answer;
  uint64_t length = 0;
};

struct Md5Functions {
  SharedLibrary library{"libcrypto.so.3"};
  decltype(&EVP_md5) method = SENGI_FUNCTION_OF(library, EVP_md5);
  decltype(&EVP_Digest) digest = SENGI_FUNCTION_OF(library, EVP_Digest);
};

Result<std::string> Md5(std::string_view bytes) {
  static const Md5Functions openssl;
  BOOST_OUTCOME_TRY(openssl.library.status());
  std::string digest(kMd5Bytes, '\0');
  if (openssl.digest(bytes.data(), bytes.size(), reinterpret_cast<unsigned char*>(digest.data()), nullptr,
                     openssl.method(), nullptr) != 1) {
    return Error{Errc::kUnsupported, "OpenSSL refuses to compute MD5"};
  }
  return digest;
}

Result<BlockChecksum> AskForBlock(BlockMap& blocks, size_t index, uint64_t length) {
  Session& session = blocks.session();
  const bool is_composite = session.settings.combines_crcs;
  const auto form = is_composite ? wire::COMPOSITE_CRC : wire::MD5CRC;
  BlockChecksum checksum{.length = length};
  BOOST_OUTCOME_TRY(
      blocks.TryReplicas(index, [&](const wire::LocatedBlockProto& block, const DataNode& node) -> Result<> {
        wire::OpBlockChecksumProto op;
        Session::FillHeader(*op.mutable_header(), block);
        op.mutable_header()->mutable_block()->set_numbytes(length);
        op.mutable_blockchecksumoptions()->set_blockchecksumtype(form);
        std::string request;
        wire::AppendOp(request, wire::Op::kBlockChecksum, op);
        wire::BlockOpResponseProto response;
        BOOST_OUTCOME_TRY(session.datanodes.Ask(node, request, response));
        checksum.answer = response.checksumresponse();
        if (checksum.answer.blockchecksumoptions().blockchecksumtype() != form ||
            checksum.answer.blockchecksum().size() != (is_composite ? ChunkChecksums::kCrcBytes : kMd5Bytes)) {
          return Error{Errc::kUnsupported, "The DataNode gave another form of checksum than was asked for"};
        }
        return Ok();
      }));
  return checksum;
}

std::string_view NameOfCrc(wire::ChecksumTypeProto type) { return type == wire::CHECKSUM_CRC32C ? "CRC32C" : "CRC32"; }

Result<FileChecksum> Md5OfMd5s(const std::vector<BlockChecksum>& blocks) {
  std::string digests;
  for (const BlockChecksum& block : blocks) digests += block.answer.blockchecksum();
  // Apache digests its whole buffer, whose size doubles from 32, and the value has to match.
  digests.resize(std::bit_ceil(std::max<size_t>(digests.size(), 32)), '\0');
  BOOST_OUTCOME_TRY(const std::string md5, Md5(digests));

  const auto& first = blocks.empty() ? wire::OpBlockChecksumResponseProto::default_instance() : blocks.front().answer;
  const uint64_t crcs_per_block = blocks.size() > 1 ? first.crcperblock() : 0;
  FileChecksum checksum{
      fmt::format("MD5-of-{}MD5-of-{}{}", crcs_per_block, first.bytespercrc(), NameOfCrc(first.crctype()))};
  AppendBigEndian(checksum.bytes, first.bytespercrc());
  AppendBigEndian(checksum.bytes, crcs_per_block);
  checksum.bytes += md5;
  return checksum;
}

FileChecksum CompositeCrc(const std::vector<BlockChecksum>& blocks) {
  const wire::ChecksumTypeProto type = blocks.front().answer.crctype();
  uint32_t crc = 0;
  for (const BlockChecksum& block : blocks) {
    crc = CombineCrcs(static_cast<ChecksumType>(type), crc,
                      LoadBigEndian<uint32_t>(block.answer.blockchecksum().data()), block.length);
  }
  FileChecksum checksum{fmt::format("COMPOSITE-{}", NameOfCrc(type))};
  AppendBigEndian(checksum.bytes, crc);
  return checksum;
}

}  // namespace

Result<FileChecksum> ChecksumOfHdfsFile(std::shared_ptr<Session> session, std::string path, uint64_t length) {
  const bool is_composite = session->settings.combines_crcs;
  BOOST_OUTCOME_TRY(const std::unique_ptr<BlockMap> map, BlockMap::Load(std::move(session), std::move(path)));
  if (map->is_open()) return Fail(Errc::kIo, "Fail to get checksum, since file {} is under construction.", map->path());

  std::vector<BlockChecksum> blocks;
  for (const BlockMap::Extent& extent : map->extents()) {
    if (extent.offset >= length) break;
    BOOST_OUTCOME_TRY(BlockChecksum block,
                      AskForBlock(*map, blocks.size(), std::min(extent.length, length - extent.offset)));
    blocks.push_back(std::move(block));
    const auto& first = blocks.front().answer;
    const auto& last = blocks.back().answer;
    if (last.crctype() == wire::CHECKSUM_NULL)
      return Fail(Errc::kUnsupported, "{} was written without checksums", map->path());
    if (last.crctype() != first.crctype() || (!is_composite && last.bytespercrc() != first.bytespercrc())) {
      return Fail(Errc::kUnsupported, "The blocks of {} have different kinds of checksum", map->path());
    }
  }
  if (is_composite && !blocks.empty()) return CompositeCrc(blocks);
  return Md5OfMd5s(blocks);
}

}  // namespace sengi::client
