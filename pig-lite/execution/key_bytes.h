#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "pig-lite/data/memory.h"

// Hashing and comparing padded bytes, a word at a time.
namespace sengi::pig {

// The eight bytes from `offset` on, with zeros for those past `size`. `offset` is at most 8 past `size`.
inline uint64_t WordAt(const char* bytes, size_t size, size_t offset) {
  static constexpr auto kMasks = [] {
    std::array<uint8_t, 32> masks{};
    std::fill_n(masks.begin(), 8, 0xFF);
    return masks;
  }();
  const size_t excess = offset + 8 - std::min(size, offset + 8);
  return LoadRaw<uint64_t>(bytes + offset) & LoadRaw<uint64_t>(reinterpret_cast<const char*>(kMasks.data()) + excess);
}

// The same as a number that sorts as the bytes do.
inline uint64_t OrderedWordAt(std::string_view bytes, size_t offset) {
  return __builtin_bswap64(WordAt(bytes.data(), bytes.size(), offset));
}

inline bool SameBytes(std::string_view a, std::string_view b) {
  if (a.size() > 16) return a == b;
  const uint64_t difference = (WordAt(a.data(), a.size(), 0) ^ WordAt(b.data(), a.size(), 0)) |
                              (WordAt(a.data(), a.size(), 8) ^ WordAt(b.data(), a.size(), 8));
  return (difference | (a.size() ^ b.size())) == 0;
}

inline uint64_t HashBytes(std::string_view bytes) {
  uint64_t hash = bytes.size();
  size_t offset = 0;
  do {
    const auto product = static_cast<__uint128_t>(WordAt(bytes.data(), bytes.size(), offset) ^ 0xA0761D6478BD642F) *
                         (WordAt(bytes.data(), bytes.size(), offset + 8) ^ hash ^ 0xE7037ED1A0B428DB);
    hash = static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
    offset += 16;
  } while (offset < bytes.size());
  hash *= 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 32);
}

}  // namespace sengi::pig
