#pragma once

#include <bit>
#include <cstdint>
#include <limits>

// Unsigned numbers that sort as Java's values do.
namespace sengi::pig {

template <class T>
int ThreeWay(T a, T b) {
  return static_cast<int>(b < a) - static_cast<int>(a < b);
}

// Java has one NaN.
template <class Real>
Real CanonicalNan(Real value) {
  return value == value ? value : std::numeric_limits<Real>::quiet_NaN();  // NOLINT(misc-redundant-expression)
}

inline uint8_t OrderedBits(uint8_t value) { return value; }
inline uint32_t OrderedBits(int32_t value) { return static_cast<uint32_t>(value) ^ (uint32_t{1} << 31); }
inline uint64_t OrderedBits(int64_t value) { return static_cast<uint64_t>(value) ^ (uint64_t{1} << 63); }

// -0.0 is less than 0.0, and NaN exceeds everything.
inline uint32_t OrderedBits(float value) {
  const auto bits = std::bit_cast<int32_t>(CanonicalNan(value));
  return OrderedBits(bits ^ ((bits >> 31) & INT32_MAX));
}
inline uint64_t OrderedBits(double value) {
  const auto bits = std::bit_cast<int64_t>(CanonicalNan(value));
  return OrderedBits(bits ^ ((bits >> 63) & INT64_MAX));
}

// In UTF-16 the characters from U+E000 to U+FFFF, whose UTF-8 starts with EE or EF, follow all others.
inline uint8_t Utf16Rank(char utf8_byte) {
  const auto byte = static_cast<uint8_t>(utf8_byte);
  return (byte & 0xFE) == 0xEE ? byte + 8 : byte;
}

}  // namespace sengi::pig
