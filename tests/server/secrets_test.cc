#include <gtest/gtest.h>

#include <fstream>
#include <future>

#include "base/file.h"
#include "server/block_tokens.h"
#include "server/cluster_secret.h"
#include "tests/support/temporary_folder.h"

namespace sengi::server {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

const std::string kOne(kNonceBytes, '1');
const std::string kTwo(kNonceBytes, '2');

TEST(Hmac, GivesTheValueInRfc4231EachTime) {
  const Hmac hmac("Jefe");
  for (int use = 0; use < 2; ++use) {
    EXPECT_EQ(ViewOf(hmac.Of({"what do ya want ", "for nothing?"})).substr(0, 8), "\x5b\xdc\xc1\x46\xbf\x60\x75\x4e");
  }
}

TEST(ClusterSecret, AProofServesOneRoleSecretAndPairOfNonces) {
  const ClusterSecret secret("one secret");
  const std::string proof = secret.Proof(ClusterRole::kNameNode, kOne, kTwo);
  EXPECT_TRUE(secret.IsProof(proof, ClusterRole::kNameNode, kOne, kTwo));
  EXPECT_FALSE(secret.IsProof(proof, ClusterRole::kDataNode, kOne, kTwo));
  EXPECT_FALSE(secret.IsProof(proof, ClusterRole::kNameNode, kOne, kOne));
  EXPECT_FALSE(secret.IsProof(proof, ClusterRole::kNameNode, kOne + kTwo, ""));
  EXPECT_FALSE(secret.IsProof("", ClusterRole::kNameNode, kOne, kTwo));
  EXPECT_FALSE(ClusterSecret("another").IsProof(proof, ClusterRole::kNameNode, kOne, kTwo));
}

TEST(ClusterSecret, IsMadeOnceAndMustBePrivateAndLong) {
  const TemporaryFolder folder;
  const fs::path path = folder.path() / "new" / "secret";
  Config config;
  config.Set("sengi.cluster.secret.file", path.native());
  const auto key = [&] { return ClusterSecret::Load(config).value().BlockTokenKey("cluster"); };
  auto rival = std::async(std::launch::async, key);
  const Hmac::Digest first = key();
  EXPECT_EQ(rival.get(), first);
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);

  std::ofstream(path, std::ios::app) << "\r\n";
  EXPECT_EQ(key(), first);
  fs::permissions(path, fs::perms::others_read, fs::perm_options::add);
  EXPECT_EQ(ClusterSecret::Load(config).error().code, Errc::kAccessDenied);
  ASSERT_TRUE(ReplaceFileDurably(path, "short"));
  EXPECT_EQ(ClusterSecret::Load(config).error().code, Errc::kInvalidArgument);
}

bool Allows(const BlockTokens& tokens, const BlockToken& token, uint64_t block_id, BlockAccess access) {
  return tokens.Verify(ViewOf(token.identifier), ViewOf(token.password), block_id, access).has_value();
}

TEST(BlockTokens, AreBoundToClusterBlockAccessAndTime) {
  const ClusterSecret secret("one secret");
  const BlockTokens tokens(secret, "cluster", SystemClock());
  const BlockToken read = tokens.Mint(7, BlockAccess::kRead);
  EXPECT_TRUE(Allows(BlockTokens(secret, "cluster", SystemClock()), read, 7, BlockAccess::kRead));
  EXPECT_TRUE(Allows(tokens, tokens.Mint(7, BlockAccess::kWrite), 7, BlockAccess::kRead));
  EXPECT_FALSE(Allows(tokens, read, 7, BlockAccess::kWrite));
  EXPECT_FALSE(Allows(tokens, read, 8, BlockAccess::kRead));
  EXPECT_FALSE(Allows(BlockTokens(secret, "other", SystemClock()), read, 7, BlockAccess::kRead));
  const BlockToken expired = BlockTokens(secret, "cluster", SystemClock(), -1s).Mint(7, BlockAccess::kRead);
  EXPECT_FALSE(Allows(tokens, expired, 7, BlockAccess::kRead));
  EXPECT_EQ(tokens.Verify("", "", 7, BlockAccess::kRead).error().code, Errc::kInvalidToken);
}

TEST(BlockTokens, NoByteCanBeChanged) {
  const BlockTokens tokens(ClusterSecret("one secret"), "cluster", SystemClock());
  BlockToken token = tokens.Mint(7, BlockAccess::kRead);
  for (const std::span<char> field : {std::span<char>(token.identifier), std::span<char>(token.password)}) {
    for (char& byte : field) {
      byte ^= 2;
      EXPECT_FALSE(Allows(tokens, token, 7, BlockAccess::kRead));
      byte ^= 2;
    }
  }
}

}  // namespace
}  // namespace sengi::server
