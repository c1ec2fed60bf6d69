#include "base/checksum.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace sengi {
namespace {

TEST(Checksum, GivesTheStandardCheckValues) {
  EXPECT_EQ(Crc(ChecksumType::kCrc32, "123456789"), 0xCBF43926);
  EXPECT_EQ(Crc(ChecksumType::kCrc32c, "123456789"), 0xE3069283);
}

RC_GTEST_PROP(Checksum, ExtendsAndCombinesAsIfInOnePiece, (const std::string& first, const std::string& second)) {
  for (const ChecksumType type : {ChecksumType::kCrc32, ChecksumType::kCrc32c}) {
    const uint32_t whole = Crc(type, first + second);
    RC_ASSERT(Crc(type, second, Crc(type, first)) == whole);
    RC_ASSERT(CombineCrcs(type, Crc(type, first), Crc(type, second), second.size()) == whole);
  }
}

RC_GTEST_PROP(Checksum, FindsTheChunkWithAFlippedBit, (std::string data)) {
  RC_PRE(!data.empty());
  const ChunkChecksums checksums{.chunk_bytes = 7};
  std::string crcs(checksums.SizeFor(data.size()), '\0');
  checksums.Compute(data, crcs.data());
  RC_ASSERT(!checksums.FindMismatch(data, crcs.data()).has_value());
  const size_t place = *rc::gen::inRange<size_t>(0, data.size());
  data[place] ^= 1;
  RC_ASSERT(checksums.FindMismatch(data, crcs.data()).value_or(SIZE_MAX) == place / 7 * 7);
}

}  // namespace
}  // namespace sengi
