#include <array>
#include <cmath>

#include "pig-lite/data/parse_number.h"
#include "pig-lite/data/print.h"
#include "pig-lite/functions/builtin.h"
#include "pig-lite/functions/decimal.h"

namespace sengi::pig {
namespace {

using enum Type;

// Adding a half first would round 0.49999999999999994 up.
double RoundHalfUp(double value) {
  const double floor = std::floor(value);
  return value - floor >= 0.5 ? floor + 1 : floor;
}

Result<Column> RoundDouble(const Inputs& in) {
  return MapRows<int64_t>(in, kLong,
                          [&](size_t row) { return DoubleToLong(RoundHalfUp(in[0].Values<double>()[row])); });
}

Result<Column> RoundFloat(const Inputs& in) {
  return MapRows<int32_t>(in, kInt, [&](size_t row) { return DoubleToInt(RoundHalfUp(in[0].Values<float>()[row])); });
}

// Far from a tie, binary arithmetic gives what the decimal digits would.
std::optional<double> RoundQuickly(double value, int32_t digits) {
  constexpr std::array<double, 10> kPowers = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
  if (digits < 0 || static_cast<size_t>(digits) >= kPowers.size()) return std::nullopt;
  const double scaled = value * kPowers[digits];
  const double nearest = std::nearbyint(scaled);
  if (std::abs(scaled) < 1e11 && std::abs(scaled - nearest) < 0.499) return nearest / kPowers[digits] + 0.0;
  return std::nullopt;
}

template <class T>
Result<Column> RoundTo(const Inputs& in) {
  constexpr int32_t kMostDigits = 400;  // A double has none beyond.
  ColumnWriter<T> out(in[0].type, in.rows);
  for (size_t row = 0; row < in.rows; ++row) {
    if (in[0].IsNull(row)) {
      out.SetNull(row);
      continue;
    }
    const double value = in[0].Values<T>()[row];
    const int32_t digits = std::clamp(in[1].Values<int32_t>()[row], -kMostDigits, kMostDigits);
    const int32_t mode =
        in.columns.size() > 2 ? in[2].Values<int32_t>()[row] : static_cast<int>(RoundingMode::kHalfEven);
    if (in.AnyNull(row) || mode < 0 || mode > static_cast<int>(RoundingMode::kUnnecessary)) {
      return Fail(Errc::kInvalidArgument, "the digits are null, or the rounding mode is not from 0 to 7");
    }
    const bool to_nearest =
        mode >= static_cast<int>(RoundingMode::kHalfUp) && mode <= static_cast<int>(RoundingMode::kHalfEven);
    if (const std::optional<double> quick =
            to_nearest && std::is_same_v<T, double> ? RoundQuickly(value, digits) : std::nullopt) {
      out.Set(row, static_cast<T>(*quick));
      continue;
    }
    std::optional<BigNumber> number = DecimalOf(value);
    if (number) number = WithScale(*number, digits, static_cast<RoundingMode>(mode));
    if (!number) return Fail(Errc::kInvalidArgument, "cannot round {}", ToText(Value::Double(value)));
    if constexpr (std::is_same_v<T, float>) {
      out.Set(row, ParseJavaFloat(number->ToString()).value_or(0));
    } else {
      out.Set(row, ParseJavaDouble(number->ToString()).value_or(0));
    }
  }
  return out.Finish();
}

}  // namespace

std::optional<BigNumber> DecimalOf(double value) {
  std::array<char, kMaxNumberChars> text{};
  return BigNumber::ParseDecimal({text.data(), PrintNumber(text.data(), value)});
}

std::optional<BigNumber> WithScale(const BigNumber& number, int32_t scale, RoundingMode mode) {
  if (scale >= number.scale) return BigNumber{number.unscaled * PowerOfTen(scale - number.scale), scale};
  const mpz_class divisor = PowerOfTen(number.scale - scale);
  const mpz_class quotient = number.unscaled / divisor;
  const mpz_class remainder = number.unscaled % divisor;
  const int sign = sgn(remainder);
  if (sign != 0 && mode == RoundingMode::kUnnecessary) return std::nullopt;
  const int against_half = cmp(abs(remainder) * 2, divisor);
  const bool odd = mpz_odd_p(quotient.get_mpz_t()) != 0;
  const std::array<bool, 8> away = {true,
                                    false,
                                    sign > 0,
                                    sign < 0,
                                    against_half >= 0,
                                    against_half > 0,
                                    against_half > 0 || (against_half == 0 && odd),
                                    false};
  return BigNumber{quotient + (away[static_cast<size_t>(mode)] ? sign : 0), scale};
}

void AddRoundingFunctions(Builtins& builtins) {
  builtins.Add("ROUND", {kDouble}, kLong, RoundDouble).Named().TakesBytes();
  builtins.Alias("DoubleRound", "ROUND");
  for (const std::string_view name : {"ROUND", "FloatRound"}) builtins.Add(name, {kFloat}, kInt, RoundFloat).Named();
  builtins.Add("ROUND_TO", {kDouble, kInt}, kDouble, RoundTo<double>).TakesBytes();
  builtins.Add("ROUND_TO", {kDouble, kInt, kInt}, kDouble, RoundTo<double>).TakesBytes();
  builtins.Alias("DoubleRoundTo", "ROUND_TO");
  for (const std::string_view name : {"ROUND_TO", "FloatRoundTo"}) {
    builtins.Add(name, {kFloat, kInt}, kFloat, RoundTo<float>);
    builtins.Add(name, {kFloat, kInt, kInt}, kFloat, RoundTo<float>);
  }
}

}  // namespace sengi::pig
