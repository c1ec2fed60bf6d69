#include "base/checksum.h"

#include <isa-l/crc.h>

#include <array>

#include "base/endian.h"

namespace sengi {
namespace {

// Polynomials are bit-reflected, as the CRCs are: the top bit is the coefficient of x^0.
constexpr uint32_t kOne = 0x80000000;

constexpr uint32_t MultiplyModulo(uint32_t a, uint32_t b, uint32_t polynomial) {
  uint32_t product = 0;
  for (; a != 0; a <<= 1) {
    if ((a & kOne) != 0) product ^= b;
    b = (b >> 1) ^ ((b & 1) != 0 ? polynomial : 0);
  }
  return product;
}

struct CrcField {
  uint32_t polynomial;
  std::array<uint32_t, 64> shifts{};  // Entry n moves a CRC past 2^n bytes.

  constexpr explicit CrcField(uint32_t reflected) : polynomial(reflected) {
    uint32_t shift = kOne >> 8;
    for (uint32_t& entry : shifts) {
      entry = shift;
      shift = MultiplyModulo(shift, shift, polynomial);
    }
  }
};

constexpr CrcField kCrc32Field(0xEDB88320);
constexpr CrcField kCrc32cField(0x82F63B78);

}  // namespace

uint32_t Crc(ChecksumType type, std::string_view bytes, uint32_t earlier) {
  auto* data = reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data()));
  if (type == ChecksumType::kNone) return 0;
  if (type == ChecksumType::kCrc32) return crc32_gzip_refl(earlier, data, bytes.size());
  constexpr size_t kMostBytesPerCall = size_t{1} << 30;  // crc32_iscsi takes its length as an int.
  uint32_t state = ~earlier;
  for (size_t done = 0; done < bytes.size(); done += kMostBytesPerCall) {
    state = crc32_iscsi(data + done, static_cast<int>(std::min(kMostBytesPerCall, bytes.size() - done)), state);
  }
  return ~state;
}

uint32_t CombineCrcs(ChecksumType type, uint32_t first, uint32_t second, uint64_t second_size_bytes) {
  const CrcField& field = type == ChecksumType::kCrc32 ? kCrc32Field : kCrc32cField;
  for (size_t bit = 0; second_size_bytes != 0; ++bit, second_size_bytes >>= 1) {
    if ((second_size_bytes & 1) != 0) first = MultiplyModulo(first, field.shifts[bit], field.polynomial);
  }
  return first ^ second;
}

void ChunkChecksums::Compute(std::string_view data, char* crcs) const {
  if (type == ChecksumType::kNone) return;
  for (size_t offset = 0; offset < data.size(); offset += chunk_bytes, crcs += kCrcBytes) {
    StoreBigEndian(crcs, Crc(type, data.substr(offset, chunk_bytes)));
  }
}

std::optional<size_t> ChunkChecksums::FindMismatch(std::string_view data, const char* crcs) const {
  if (type == ChecksumType::kNone) return std::nullopt;
  for (size_t offset = 0; offset < data.size(); offset += chunk_bytes, crcs += kCrcBytes) {
    if (LoadBigEndian<uint32_t>(crcs) != Crc(type, data.substr(offset, chunk_bytes))) return offset;
  }
  return std::nullopt;
}

}  // namespace sengi
