#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "pig-lite/data/memory.h"

// Sixteen bytes at a time, for texts in padded memory. Most are too short to repay wider registers.
namespace sengi::pig {

inline constexpr size_t kVectorBytes = 16;
using ByteVector = int8_t __attribute__((ext_vector_type(kVectorBytes)));

// One bit for each byte of a comparison's result.
template <class Comparison>
uint32_t BitsOf(Comparison comparison) {
  using Bits = bool __attribute__((ext_vector_type(kVectorBytes)));
  return __builtin_bit_cast(uint16_t, __builtin_convertvector(comparison < 0, Bits));
}

inline uint32_t FirstBits(size_t count) { return count >= kVectorBytes ? 0xFFFF : (1U << count) - 1; }

// The offset of the first byte for which `test` holds, or the text's size.
template <class Test>
size_t FindByte(std::string_view text, Test test) {
  for (size_t at = 0; at < text.size(); at += kVectorBytes) {
    if (const uint32_t bits = BitsOf(test(LoadRaw<ByteVector>(&text[at]))); bits != 0) {
      return std::min(text.size(), at + std::countr_zero(bits));
    }
  }
  return text.size();
}

inline bool IsPaddedAscii(std::string_view text) {
  return FindByte(text, [](ByteVector bytes) { return bytes < 0; }) == text.size();
}

// As string_view::find. It looks for the first and the last byte of `wanted`, which need not be padded, at once.
inline size_t FindPadded(std::string_view text, std::string_view wanted, size_t from = 0) {
  if (wanted.empty()) return from <= text.size() ? from : std::string_view::npos;
  const auto first = static_cast<int8_t>(wanted.front());
  const auto last = static_cast<int8_t>(wanted.back());
  for (size_t at = from; at + wanted.size() <= text.size(); at += kVectorBytes) {
    uint32_t bits = BitsOf((LoadRaw<ByteVector>(&text[at]) == first) &
                           (LoadRaw<ByteVector>(&text[at + wanted.size() - 1]) == last));
    for (bits &= FirstBits(text.size() - wanted.size() + 1 - at); bits != 0; bits &= bits - 1) {
      const size_t found = at + std::countr_zero(bits);
      if (wanted.size() <= 2 || std::memcmp(&text[found], wanted.data(), wanted.size()) == 0) return found;
    }
  }
  return std::string_view::npos;
}

}  // namespace sengi::pig
