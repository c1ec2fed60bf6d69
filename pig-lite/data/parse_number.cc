#include "pig-lite/data/parse_number.h"

#include <fast_float/fast_float.h>

#include <cmath>
#include <cstdlib>
#include <string>

#include "base/text.h"

namespace sengi::pig {
namespace {

constexpr double kTwoTo31 = 0x1p31;
constexpr double kTwoTo63 = 0x1p63;

std::string_view JavaTrim(std::string_view text) {
  while (!text.empty() && static_cast<uint8_t>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<uint8_t>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

bool EndsInAnyOf(std::string_view text, std::string_view letters) {
  return !text.empty() && letters.find(text.back()) != std::string_view::npos;
}

template <class Real>
std::optional<Real> ParseUnsigned(std::string_view text) {
  if (text == "NaN") return std::numeric_limits<Real>::quiet_NaN();
  if (text == "Infinity") return std::numeric_limits<Real>::infinity();
  if (EndsInAnyOf(text, "fFdD")) text.remove_suffix(1);
  if (text.empty() || (text[0] != '.' && (text[0] < '0' || text[0] > '9'))) return std::nullopt;
  if (text.starts_with("0x") || text.starts_with("0X")) {
    if (text.find_first_of("pP") == std::string_view::npos) return std::nullopt;
    const std::string terminated(text);
    char* end = nullptr;
    const Real value = sizeof(Real) == sizeof(float) ? std::strtof(terminated.c_str(), &end)
                                                     : static_cast<Real>(std::strtod(terminated.c_str(), &end));
    return end == terminated.c_str() + terminated.size() ? std::optional(value) : std::nullopt;
  }
  Real value = 0;
  const auto [end, problem] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (problem == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  return value;
}

template <class Real>
std::optional<Real> ParseReal(std::string_view text) {
  text = JavaTrim(text);
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  const std::optional<Real> size = ParseUnsigned<Real>(text);
  return size && is_negative ? -*size : size;
}

}  // namespace

std::optional<double> ParseJavaDouble(std::string_view text) { return ParseReal<double>(text); }
std::optional<float> ParseJavaFloat(std::string_view text) { return ParseReal<float>(text); }

std::optional<int32_t> BytesToInt(std::string_view text) {
  const std::optional<double> real = ParseJavaDouble(text);
  if (real && *real < kTwoTo31 && *real > -kTwoTo31 - 1) return DoubleToInt(*real);
  return std::nullopt;
}

std::optional<int64_t> BytesToLong(std::string_view text) {
  text = JavaTrim(text);
  if (EndsInAnyOf(text, "lL")) text.remove_suffix(1);
  if (const std::optional<int64_t> exact = ParseInteger<int64_t>(text)) return exact;
  const std::optional<double> real = ParseJavaDouble(text);
  if (real && std::abs(*real) <= kTwoTo63) return DoubleToLong(*real);
  return std::nullopt;
}

std::optional<int32_t> CharsToInt(std::string_view text) {
  const std::optional<double> real = ParseJavaDouble(text);
  if (!real || *real > kTwoTo31) return std::nullopt;
  return DoubleToInt(*real);
}

std::optional<int64_t> CharsToLong(std::string_view text) {
  const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
  if (const std::optional<int64_t> exact = ParseInteger<int64_t>(text.substr(has_plus ? 1 : 0))) return exact;
  const std::optional<double> real = ParseJavaDouble(text);
  if (!real || *real > kTwoTo63) return std::nullopt;
  return DoubleToLong(*real);
}

int32_t DoubleToInt(double value) {
  if (std::isnan(value)) return 0;
  return static_cast<int32_t>(std::clamp(value, -kTwoTo31, kTwoTo31 - 1));
}

int64_t DoubleToLong(double value) {
  if (std::isnan(value)) return 0;
  return value >= kTwoTo63 ? INT64_MAX : static_cast<int64_t>(std::max(value, -kTwoTo63));
}

}  // namespace sengi::pig
