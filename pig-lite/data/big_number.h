#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sengi::pig {

// Java's BigDecimal: unscaled * 10^-scale. A biginteger is one of scale 0. Columns hold both as ToString().
struct BigNumber {
  mpz_class unscaled;
  int32_t scale = 0;

  // As Java's constructors: no blanks. An exponent past 100,000 is refused, since its digits could fill the memory.
  static std::optional<BigNumber> ParseDecimal(std::string_view text);
  static std::optional<BigNumber> ParseInteger(std::string_view text);
  // For text that ToString gave.
  static BigNumber Of(std::string_view printed);

  [[nodiscard]] std::string ToString() const;
  [[nodiscard]] int32_t Precision() const;
  // Without its fraction.
  [[nodiscard]] BigNumber Truncated() const;
  // The low 64 bits of the whole part.
  [[nodiscard]] int64_t ToLong() const;
};

mpz_class PowerOfTen(uint32_t exponent);

BigNumber operator+(const BigNumber& a, const BigNumber& b);
BigNumber operator-(const BigNumber& a);
BigNumber operator*(const BigNumber& a, const BigNumber& b);
// Rounds half up. The divisor is not zero.
BigNumber Divide(const BigNumber& a, const BigNumber& b, int32_t scale);
// By value: 1.0 equals 1.00.
int Compare(const BigNumber& a, const BigNumber& b);

}  // namespace sengi::pig
