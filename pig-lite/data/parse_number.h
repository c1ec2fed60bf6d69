#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "pig-lite/data/memory.h"

// Text to numbers by Java's rules.
namespace sengi::pig {

// Double.valueOf and Float.valueOf: outer blanks, ".5", "5.", "1f", hexadecimal, "NaN" and "Infinity" are accepted.
std::optional<double> ParseJavaDouble(std::string_view text);
std::optional<float> ParseJavaFloat(std::string_view text);

// Pig's casts. Both fall back on a double, and they differ at the edges.
std::optional<int32_t> BytesToInt(std::string_view text);
std::optional<int64_t> BytesToLong(std::string_view text);
std::optional<int32_t> CharsToInt(std::string_view text);
std::optional<int64_t> CharsToLong(std::string_view text);

// Java's (int) and (long): they truncate and saturate, and NaN is 0.
int32_t DoubleToInt(double value);
int64_t DoubleToLong(double value);

// The next two take only the plain forms, such as -12 and 3.25, from padded text. They read eight digits at a time.

// `count` is from 1 to 8.
inline bool ParseDigitsInWord(uint64_t word, size_t count, uint64_t& value) {
  static_assert(std::endian::native == std::endian::little);
  word = (word ^ 0x3030303030303030) << (64 - (8 * count));
  const bool are_digits = ((word | (word + 0x7676767676767676)) & 0x8080808080808080) == 0;
  word = ((word * 10) + (word >> 8)) & 0x00FF00FF00FF00FF;
  word = ((word * 100) + (word >> 16)) & 0x0000FFFF0000FFFF;
  value = ((word * 10000) + (word >> 32)) & 0xFFFFFFFF;
  return are_digits;
}

[[gnu::always_inline]] inline bool ParseDigits(const char* digits, size_t count, uint64_t& value) {
  if (count - 1 < 8) [[likely]] {
    return ParseDigitsInWord(LoadRaw<uint64_t>(digits), count, value);
  }
  uint64_t low = 0;
  if (count - 1 >= 16 || !ParseDigitsInWord(LoadRaw<uint64_t>(digits), count - 8, value) ||
      !ParseDigitsInWord(LoadRaw<uint64_t>(digits + count - 8), 8, low)) {
    return false;
  }
  value = (value * 100'000'000) + low;
  return true;
}

template <class Integer>
[[gnu::always_inline]] inline bool ParsePlainInteger(std::string_view text, Integer& value) {
  const size_t sign = *text.data() == '-' ? 1 : 0;
  uint64_t size = 0;
  if (!ParseDigits(text.data() + sign, text.size() - sign, size)) return false;
  value = static_cast<Integer>(sign != 0 ? -size : size);
  return size <= static_cast<uint64_t>(std::numeric_limits<Integer>::max());
}

// Exact, because the digits and the power of ten both are, and so only the division rounds.
template <class Real>
[[gnu::always_inline]] inline bool ParsePlainReal(std::string_view text, Real& value) {
  static constexpr uint32_t kPowers[] = {1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};
  const size_t sign = *text.data() == '-' ? 1 : 0;
  const char* digits = text.data() + sign;
  const size_t count = text.size() - sign;
  const auto word = LoadRaw<uint64_t>(digits);
  // A point is the only byte of a plain number that lacks this bit.
  const size_t point = std::countr_zero(~word & 0x1010101010101010) / 8;
  uint64_t whole = 0;
  size_t decimals = 0;
  if (point >= count) {
    if (!ParseDigits(digits, count, whole)) return false;
  } else {
    uint64_t fraction = 0;
    decimals = count - point - 1;
    if (point == 0 || decimals - 1 >= 8 || digits[point] != '.' || !ParseDigitsInWord(word, point, whole) ||
        !ParseDigitsInWord(LoadRaw<uint64_t>(digits + point + 1), decimals, fraction)) {
      return false;
    }
    whole = (whole * kPowers[decimals]) + fraction;
  }
  value = static_cast<Real>(static_cast<int64_t>(whole)) / static_cast<Real>(kPowers[decimals]);
  value = sign != 0 ? -value : value;
  return whole <= uint64_t{1} << std::numeric_limits<Real>::digits;
}

}  // namespace sengi::pig
