#include "server/block_tokens.h"

#include "base/endian.h"

namespace sengi::server {
namespace {

// An identifier: format (1 byte), access (1), block id (8), expiry in milliseconds since the epoch (8).
constexpr char kFormat = 1;
constexpr size_t kAccessOffset = 1;
constexpr size_t kBlockOffset = 2;
constexpr size_t kExpiryOffset = 10;

}  // namespace

BlockTokens::BlockTokens(const ClusterSecret& secret, std::string_view cluster_id, const Clock& clock,
                         std::chrono::milliseconds lifetime)
    : hmac_(ViewOf(secret.BlockTokenKey(cluster_id))), clock_(clock), lifetime_(lifetime) {}

BlockToken BlockTokens::Mint(uint64_t block_id, BlockAccess access) const {
  BlockToken token{.identifier = {kFormat, static_cast<char>(access)}};
  StoreBigEndian(&token.identifier[kBlockOffset], block_id);
  StoreBigEndian<int64_t>(&token.identifier[kExpiryOffset], clock_.EpochMillis() + lifetime_.count());
  token.password = hmac_.Of({ViewOf(token.identifier)});
  return token;
}

Result<> BlockTokens::Verify(std::string_view identifier, std::string_view password, uint64_t block_id,
                             BlockAccess access) const {
  const auto refuse = [&](std::string_view why) {
    return Fail(Errc::kInvalidToken, "The token for blk_{} {}", block_id, why);
  };
  if (identifier.empty()) return refuse("is missing");
  if (identifier.size() != sizeof(BlockToken::identifier) || identifier[0] != kFormat ||
      !SecretsEqual(ViewOf(hmac_.Of({identifier})), password)) {
    return refuse("was not issued by this cluster");
  }
  if (LoadBigEndian<uint64_t>(&identifier[kBlockOffset]) != block_id) return refuse("is for another block");
  if (identifier[kAccessOffset] < static_cast<char>(access))
    return refuse(access == BlockAccess::kReplace ? "is not from a DataNode" : "allows only reading");
  if (LoadBigEndian<int64_t>(&identifier[kExpiryOffset]) < clock_.EpochMillis()) return refuse("has expired");
  return Ok();
}

}  // namespace sengi::server
