#include "pig-lite/data/big_number.h"

#include <algorithm>

#include "base/result.h"
#include "base/text.h"
#include "pig-lite/data/order.h"

namespace sengi::pig {
namespace {

constexpr int32_t kMaxExponent = 100'000;

bool AllDigits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

// True for a minus.
bool TakeSign(std::string_view& text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  return is_negative;
}

std::optional<BigNumber> Parse(std::string_view text, int32_t max_exponent) {
  int32_t exponent = 0;
  if (const size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::string_view digits = text.substr(mark + 1);
    const bool is_negative = TakeSign(digits);
    const std::optional<int32_t> size = AllDigits(digits) ? sengi::ParseInteger<int32_t>(digits) : std::nullopt;
    if (!size || *size > max_exponent) return std::nullopt;
    exponent = is_negative ? -*size : *size;
    text = text.substr(0, mark);
  }
  const bool is_negative = TakeSign(text);
  const size_t point = text.find('.');
  const std::string_view fraction = point == std::string_view::npos ? "" : text.substr(point + 1);
  const std::string digits = std::string(text.substr(0, point)).append(fraction);
  if (!AllDigits(digits)) return std::nullopt;
  BigNumber number{mpz_class(digits, 10), static_cast<int32_t>(fraction.size()) - exponent};
  return is_negative ? -number : number;
}

mpz_class AtScale(const BigNumber& number, int32_t scale) {
  return scale == number.scale ? number.unscaled : mpz_class(number.unscaled * PowerOfTen(scale - number.scale));
}

}  // namespace

mpz_class PowerOfTen(uint32_t exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

std::optional<BigNumber> BigNumber::ParseDecimal(std::string_view text) { return Parse(text, kMaxExponent); }

std::optional<BigNumber> BigNumber::ParseInteger(std::string_view text) {
  return text.find_first_of(".eE") == std::string_view::npos ? Parse(text, 0) : std::nullopt;
}

BigNumber BigNumber::Of(std::string_view printed) { return Parse(printed, INT32_MAX).value_or(BigNumber{}); }

std::string BigNumber::ToString() const {
  std::string digits = mpz_class(abs(unscaled)).get_str();
  const auto length = static_cast<int64_t>(digits.size());
  const int64_t exponent = length - 1 - scale;
  if (scale < 0 || exponent < -6) {
    if (length > 1) digits.insert(1, ".");
    digits += fmt::format("E{:+}", exponent);
  } else if (scale >= length) {
    digits.insert(0, "0." + std::string(scale - length, '0'));
  } else if (scale > 0) {
    digits.insert(length - scale, ".");
  }
  return unscaled < 0 ? "-" + digits : digits;
}

int32_t BigNumber::Precision() const { return static_cast<int32_t>(mpz_class(abs(unscaled)).get_str().size()); }

BigNumber BigNumber::Truncated() const {
  return {scale <= 0 ? AtScale(*this, 0) : mpz_class(unscaled / PowerOfTen(scale))};
}

int64_t BigNumber::ToLong() const {
  const mpz_class whole = Truncated().unscaled;
  const uint64_t low = whole.get_ui();
  return static_cast<int64_t>(whole < 0 ? -low : low);
}

BigNumber operator+(const BigNumber& a, const BigNumber& b) {
  const int32_t scale = std::max(a.scale, b.scale);
  return {AtScale(a, scale) + AtScale(b, scale), scale};
}

BigNumber operator-(const BigNumber& a) { return {-a.unscaled, a.scale}; }

BigNumber operator*(const BigNumber& a, const BigNumber& b) { return {a.unscaled * b.unscaled, a.scale + b.scale}; }

BigNumber Divide(const BigNumber& a, const BigNumber& b, int32_t scale) {
  const int32_t shift = scale + b.scale - a.scale;
  const mpz_class dividend = abs(a.unscaled) * PowerOfTen(std::max(shift, 0));
  const mpz_class divisor = abs(b.unscaled) * PowerOfTen(std::max(-shift, 0));
  return {(2 * dividend + divisor) / (2 * divisor) * (sgn(a.unscaled) * sgn(b.unscaled)), scale};
}

int Compare(const BigNumber& a, const BigNumber& b) {
  const int32_t scale = std::max(a.scale, b.scale);
  return ThreeWay(cmp(AtScale(a, scale), AtScale(b, scale)), 0);
}

}  // namespace sengi::pig
