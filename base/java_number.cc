#include "base/java_number.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace sengi {
namespace {

template <class Real>
std::string Format(Real value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  const bool is_plain = value == 0 || (std::abs(value) >= Real(1e-3) && std::abs(value) < Real(1e7));
  char buffer[32];
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  const std::string text(buffer, std::to_chars(buffer, std::end(buffer), value, format).ptr);
  const size_t exponent = text.find('e');
  std::string digits = text.substr(0, exponent);
  if (digits.find('.') == std::string::npos) digits += ".0";
  return is_plain ? digits : fmt::format("{}E{}", digits, std::stoi(text.substr(exponent + 1)));
}

}  // namespace

std::string JavaString(double value) { return Format(value); }

std::string JavaString(float value) { return Format(value); }

}  // namespace sengi
