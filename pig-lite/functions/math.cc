#include <cmath>
#include <mutex>
#include <numbers>
#include <random>

#include "base/text.h"
#include "pig-lite/functions/builtin.h"

namespace sengi::pig {
namespace {

using enum Type;

template <double (*kCompute)(double)>
Result<Column> OfDouble(const Inputs& in) {
  return MapRows<double>(in, kDouble, [&](size_t row) { return kCompute(in[0].Values<double>()[row]); });
}

template <double (*kCompute)(double, double)>
Result<Column> OfTwoDoubles(const Inputs& in) {
  return MapRows<double>(
      in, kDouble, [&](size_t row) { return kCompute(in[0].Values<double>()[row], in[1].Values<double>()[row]); });
}

// The C library's own is often a unit in the last place off where Java's is exact.
double CubeRoot(double value) { return static_cast<double>(std::cbrt(static_cast<long double>(value))); }
double Signum(double value) { return value == 0 || std::isnan(value) ? value : std::copysign(1.0, value); }
double ToDegrees(double radians) { return radians * (180 / std::numbers::pi); }
double ToRadians(double degrees) { return degrees * (std::numbers::pi / 180); }

template <class T>
Result<Column> Abs(const Inputs& in) {
  for (size_t row = 0; std::is_integral_v<T> && row < in.rows; ++row) {
    if (in[0].IsNull(row))
      return Fail(Errc::kInvalidArgument,
                  "a whole number is null, which Pig's ABS does not take; filter with IS NOT NULL first");
  }
  return MapRows<T>(in, in[0].type, [&](size_t row) {
    const T value = in[0].Values<T>()[row];
    if constexpr (std::is_integral_v<T>) {
      return value < 0 ? static_cast<T>(-static_cast<std::make_unsigned_t<T>>(value)) : value;
    } else {
      return std::abs(value);
    }
  });
}

Result<Column> AbsOfBigNumber(const Inputs& in) {
  Column result = MapTexts(in, [&](size_t row, TextWriter& out) {
    out.Set(row, in[0].Text(row).substr(in[0].Text(row).starts_with('-') ? 1 : 0));
  });
  result.type = in[0].type;
  return result;
}

template <class T, bool kGreater>
Result<Column> Extreme(const Inputs& in) {
  return MapRows<T>(in, in[0].type, [&](size_t row) {
    const T a = in[0].Values<T>()[row];
    const T b = in[1].Values<T>()[row];
    return std::isnan(b) || (kGreater ? b > a : b < a) ? b : a;
  });
}

// java.util.Random, so that a seed gives Pig's numbers.
class JavaRandom {
 public:
  explicit JavaRandom(uint64_t seed) : state_(seed ^ kMultiplier) {}

  Column Next(size_t rows) {
    const std::lock_guard lock(mutex_);
    ColumnWriter<double> out(kDouble, rows);
    for (size_t row = 0; row < rows; ++row) {
      const uint64_t high = Bits(26);
      out.Set(row, static_cast<double>(high << 27 | Bits(27)) * 0x1p-53);
    }
    return out.Finish();
  }

 private:
  static constexpr uint64_t kMultiplier = 0x5DEECE66D;

  uint64_t Bits(int count) {
    state_ = (state_ * kMultiplier + 0xB) & ((uint64_t{1} << 48) - 1);
    return state_ >> (48 - count);
  }

  std::mutex mutex_;
  uint64_t state_;
};

Result<Binding> BindRandom(const Call& call) {
  std::random_device device;
  const std::optional<int64_t> seed = call.options.empty() ? static_cast<int64_t>(uint64_t{device()} << 32 | device())
                                                           : ParseInteger<int64_t>(call.options[0]);
  if (!seed) return Fail(Errc::kInvalidArgument, "RANDOM's seed must be a whole number");
  return Binding{{.type = kDouble},
                 [random = std::make_shared<JavaRandom>(*seed)](const Inputs& in) { return random->Next(in.rows); }};
}

using Entry = std::pair<std::string_view, Result<Column> (*)(const Inputs&)>;

constexpr Entry kOfOneDouble[] = {
    {"ACOS", OfDouble<std::acos>},
    {"ASIN", OfDouble<std::asin>},
    {"ATAN", OfDouble<std::atan>},
    {"CBRT", OfDouble<CubeRoot>},
    {"CEIL", OfDouble<std::ceil>},
    {"COS", OfDouble<std::cos>},
    {"COSH", OfDouble<std::cosh>},
    {"EXP", OfDouble<std::exp>},
    {"FLOOR", OfDouble<std::floor>},
    {"LOG", OfDouble<std::log>},
    {"LOG10", OfDouble<std::log10>},
    {"SIN", OfDouble<std::sin>},
    {"SINH", OfDouble<std::sinh>},
    {"SQRT", OfDouble<std::sqrt>},
    {"TAN", OfDouble<std::tan>},
    {"TANH", OfDouble<std::tanh>},
    {"math.EXPM1", OfDouble<std::expm1>},
    {"math.LOG1P", OfDouble<std::log1p>},
    {"math.RINT", OfDouble<std::nearbyint>},
    {"math.SIGNUM", OfDouble<Signum>},
    {"math.toDegrees", OfDouble<ToDegrees>},
    {"math.toRadians", OfDouble<ToRadians>},
};

constexpr Entry kOfTwoDoubles[] = {
    {"math.POW", OfTwoDoubles<std::pow>},           {"math.ATAN2", OfTwoDoubles<std::atan2>},
    {"math.HYPOT", OfTwoDoubles<std::hypot>},       {"math.IEEEremainder", OfTwoDoubles<std::remainder>},
    {"math.copySign", OfTwoDoubles<std::copysign>},
};

template <class T>
void AddTyped(Builtins& builtins, Type type, std::string_view abs_name) {
  for (const std::string_view name : {std::string_view("ABS"), abs_name}) {
    builtins.Add(name, {type}, type, Abs<T>).Named().takes_bytes = type == kDouble;
  }
  builtins.Add("math.MAX", {type, type}, type, Extreme<T, true>).takes_bytes = type == kDouble;
  builtins.Add("math.MIN", {type, type}, type, Extreme<T, false>).takes_bytes = type == kDouble;
}

}  // namespace

void AddMathFunctions(Builtins& builtins) {
  for (const auto& [name, kernel] : kOfOneDouble) builtins.Add(name, {kDouble}, kDouble, kernel).Named();
  for (const auto& [name, kernel] : kOfTwoDoubles) builtins.Add(name, {kDouble, kDouble}, kDouble, kernel).Named();
  AddTyped<int32_t>(builtins, kInt, "IntAbs");
  AddTyped<int64_t>(builtins, kLong, "LongAbs");
  AddTyped<float>(builtins, kFloat, "FloatAbs");
  AddTyped<double>(builtins, kDouble, "DoubleAbs");
  for (const std::string_view name : {"ABS", "BigIntegerAbs"})
    builtins.Add(name, {kBigInteger}, kBigInteger, AbsOfBigNumber).Named();
  for (const std::string_view name : {"ABS", "BigDecimalAbs"})
    builtins.Add(name, {kBigDecimal}, kBigDecimal, AbsOfBigNumber).Named();
  builtins.Add("RANDOM", {}, BindRandom).Named().Impure();
}

}  // namespace sengi::pig
