// java.util.Formatter, for the conversions that Pig's types can meet.

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/utf8.h"
#include "pig-lite/data/cast.h"
#include "pig-lite/functions/builtin.h"
#include "pig-lite/functions/decimal.h"
#include "pig-lite/functions/java_text.h"
#include "pig-lite/functions/joda_pattern.h"
#include "pig-lite/functions/time_zone.h"

namespace sengi::pig {
namespace {

using enum Type;

constexpr size_t kMaxWidth = 1 << 20;
constexpr std::string_view kDigits = "0123456789";

// %[index$][flags][width][.precision]conversion
struct Directive {
  std::optional<size_t> index;
  std::string_view flags;
  size_t width = 0;
  std::optional<size_t> precision;
  char conversion = 0;  // In lower case.
  bool upper = false;
  char time_part = 0;

  [[nodiscard]] bool Has(char flag) const { return flags.find(flag) != std::string_view::npos; }
};

std::string_view TakeAll(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

char TakeCharacter(std::string_view& text) {
  const char taken = text.empty() ? '\0' : text[0];
  text.remove_prefix(text.empty() ? 0 : 1);
  return taken;
}

Directive TakeDirective(std::string_view& text) {
  Directive directive;
  std::string_view probe = text;
  if (const auto index = ParseInteger<size_t>(TakeAll(probe, kDigits)); index && TakeCharacter(probe) == '$') {
    directive.index = *index - 1;
    text = probe;
  }
  directive.flags = TakeAll(text, "-#+ 0,(<");
  directive.width = ParseInteger<size_t>(TakeAll(text, kDigits)).value_or(0);
  if (!TakeAll(text, ".").empty()) directive.precision = ParseInteger<size_t>(TakeAll(text, kDigits));
  const char letter = TakeCharacter(text);
  directive.upper = letter >= 'A' && letter <= 'Z';
  directive.conversion = directive.upper ? static_cast<char>(letter | 0x20) : letter;
  if (directive.conversion == 't') directive.time_part = TakeCharacter(text);
  return directive;
}

std::string Signed(const Directive& directive, bool negative, std::string digits, bool pads = true) {
  if (directive.Has(',') && pads) {
    for (size_t at = std::min(digits.size(), digits.find_first_not_of(kDigits)); at > 3;) digits.insert(at -= 3, ",");
  }
  std::string sign;
  if (directive.Has('+') || directive.Has(' ')) sign = directive.Has('+') ? "+" : " ";
  if (negative) sign = directive.Has('(') ? "(" : "-";
  if (sign == "(") digits += ')';
  const size_t size = sign.size() + digits.size();
  return sign + std::string(pads && directive.Has('0') && directive.width > size ? directive.width - size : 0, '0') +
         digits;
}

std::string Fixed(const BigNumber& number, size_t decimals) {
  std::string digits =
      mpz_class(abs(WithScale(number, static_cast<int32_t>(decimals), RoundingMode::kHalfUp)->unscaled)).get_str();
  if (digits.size() <= decimals) digits.insert(0, decimals + 1 - digits.size(), '0');
  return decimals == 0 ? digits : digits.insert(digits.size() - decimals, ".");
}

int32_t ExponentOf(const BigNumber& number) {
  return sgn(number.unscaled) == 0 ? 0 : number.Precision() - number.scale - 1;
}

std::string Real(const Directive& directive, const Value& value) {
  const std::optional<BigNumber> number = value.type == kBigDecimal ? BigNumber::Of(value.text) : DecimalOf(value.real);
  if (!number) return std::isnan(value.real) ? "NaN" : Signed(directive, value.real < 0, "Infinity", false);
  const bool negative = value.type == kBigDecimal ? sgn(number->unscaled) < 0 : std::signbit(value.real);
  auto decimals = static_cast<int32_t>(directive.precision.value_or(6));
  if (directive.conversion == 'f') return Signed(directive, negative, Fixed(*number, decimals));
  if (directive.conversion == 'g') decimals = std::max(1, decimals) - 1;
  const BigNumber rounded = *WithScale(*number, decimals - ExponentOf(*number), RoundingMode::kHalfUp);
  const int32_t exponent = ExponentOf(rounded);
  if (directive.conversion == 'g' && exponent >= -4 && exponent <= decimals) {
    return Signed(directive, negative, Fixed(rounded, decimals - exponent));
  }
  return Signed(directive, negative,
                fmt::format("{}e{:+03}", Fixed({rounded.unscaled, rounded.scale + exponent}, decimals), exponent));
}

std::string Whole(const Directive& directive, const Value& value) {
  mpz_class number = value.type == kBigInteger ? BigNumber::Of(value.text).unscaled : mpz_class(value.integer);
  if (directive.conversion == 'd') return Signed(directive, number < 0, mpz_class(abs(number)).get_str());
  if (number < 0 && value.type != kBigInteger) number += mpz_class(1) << (value.type == kInt ? 32 : 64);
  const bool hex = directive.conversion == 'x';
  const std::string prefix = directive.Has('#') ? std::string("0x", hex ? 2 : 1) : "";
  Directive inner = directive;
  inner.width -= std::min(inner.width, prefix.size());
  return prefix + Signed(inner, number < 0, mpz_class(abs(number)).get_str(hex ? 16 : 8));
}

Result<std::string> TimePart(char part, int64_t millis) {
  constexpr std::pair<char, std::string_view> kPatterns[] = {{'H', "HH"},         {'I', "hh"},
                                                             {'k', "H"},          {'l', "h"},
                                                             {'M', "mm"},         {'S', "ss"},
                                                             {'L', "SSS"},        {'z', "Z"},
                                                             {'Z', "z"},          {'B', "MMMM"},
                                                             {'b', "MMM"},        {'h', "MMM"},
                                                             {'A', "EEEE"},       {'a', "EEE"},
                                                             {'Y', "yyyy"},       {'y', "yy"},
                                                             {'j', "DDD"},        {'m', "MM"},
                                                             {'d', "dd"},         {'e', "d"},
                                                             {'R', "HH:mm"},      {'T', "HH:mm:ss"},
                                                             {'r', "hh:mm:ss a"}, {'D', "MM/dd/yy"},
                                                             {'F', "yyyy-MM-dd"}, {'c', "EEE MMM dd HH:mm:ss z yyyy"}};
  if (part == 's' || part == 'Q') return fmt::to_string(part == 's' ? millis / 1000 : millis);
  for (const auto& [letter, text] : kPatterns) {
    if (letter == part) return JodaPattern::Compile(text).value().Format(InZone(millis, DefaultZone()));
  }
  return Fail(Errc::kInvalidArgument, "%t{} is not a time conversion", Printable({&part, 1}));
}

Result<std::string> Convert(const Directive& directive, const Value& value) {
  const auto is_one_of = [&](std::string_view letters) {
    return letters.find(directive.conversion) != std::string_view::npos;
  };
  const bool is_small_whole = value.type == kInt || value.type == kLong;
  if (is_one_of("sb")) {
    const std::string truth = value.type == kBoolean && value.integer == 0 ? "false" : "true";
    return Utf16Substring(is_one_of("b") ? truth : RepairUtf8(JavaString(value)), 0,
                          directive.precision.value_or(SIZE_MAX));
  }
  if (is_one_of("dxo") && (is_small_whole || value.type == kBigInteger) && !directive.precision)
    return Whole(directive, value);
  if (is_one_of("feg") && (value.type == kFloat || value.type == kDouble || value.type == kBigDecimal))
    return Real(directive, value);
  if (is_one_of("t") && value.type == kLong) return TimePart(directive.time_part, value.integer);
  if (is_one_of("h")) return fmt::format("{:x}", static_cast<uint32_t>(JavaHash(value)));
  if (is_one_of("c") && value.type == kInt && value.integer >= 0 && value.integer <= 0x10FFFF) {
    std::string character;
    AppendUtf8(character, static_cast<char32_t>(value.integer));
    return character;
  }
  return Fail(Errc::kInvalidArgument, "%{} cannot format a value of type {}", Printable({&directive.conversion, 1}),
              NameOf(value.type));
}

Result<Value> Sprintf(std::vector<Value>& arguments) {
  if (arguments.empty() || std::ranges::any_of(arguments, &Value::IsNull)) return Value();
  const std::string format = RepairUtf8(JavaString(arguments[0]));
  std::string out;
  size_t next = 0;
  size_t last = SIZE_MAX;
  for (std::string_view rest = format; !rest.empty();) {
    if (const char character = TakeCharacter(rest); character != '%') {
      out += character;
      continue;
    }
    const Directive directive = TakeDirective(rest);
    if (std::max(directive.width, directive.precision.value_or(0)) > kMaxWidth) {
      return Fail(Errc::kInvalidArgument, "a width or precision is over {}", kMaxWidth);
    }
    std::string text = directive.conversion == 'n' ? "\n" : "%";
    if (directive.conversion != 'n' && directive.conversion != '%') {
      if (!directive.Has('<')) last = directive.index ? *directive.index : next++;
      if (last >= arguments.size() - 1)
        return Fail(Errc::kInvalidArgument, "'{}' needs more arguments", Printable(format));
      BOOST_OUTCOME_TRY(text, Convert(directive, arguments[last + 1]));
    }
    if (directive.upper) {
      BOOST_OUTCOME_TRY(text, ConvertCase(text, Case::kUpper));
    }
    const std::string padding(directive.width - std::min(directive.width, Utf16Length(text)), ' ');
    out += directive.Has('-') ? text + padding : padding + text;
  }
  return Value::Chars(out);
}

}  // namespace

void AddSprintf(Builtins& builtins) {
  builtins
      .Add("SPRINTF", {kAny, kAny},
           [](const Call& call) -> Result<Binding> { return BindByValue(call, {.type = kChars}, Sprintf); })
      .Variadic();
}

}  // namespace sengi::pig
