// The most used of Piggybank's functions, named without "org.apache.pig.piggybank.evaluation.". The others run in Java.

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"
#include "pig-lite/data/parse_number.h"
#include "pig-lite/functions/builtin.h"
#include "pig-lite/functions/java_text.h"
#include "pig-lite/functions/joda_pattern.h"
#include "pig-lite/parser/lexer.h"

namespace sengi::pig {
namespace {

using enum Type;

Result<Column> Length(const Inputs& in) {
  return MapRows<int32_t>(in, kInt, [&](size_t row) { return Utf16Length(in[0].Text(row)); });
}

Result<Column> Reverse(const Inputs& in) {
  return MapTexts(in, [&](size_t row, TextWriter& out) {
    std::string_view rest = in[0].Text(row);
    char* reversed = out.memory().AllocateText(rest.size());
    out.Set(row, {reversed, rest.size()});
    while (!rest.empty()) {
      const char* character = rest.data();
      TakeCodePoint(rest);
      std::copy(character, rest.data(), reversed + rest.size());
    }
  });
}

// False for null, and for anything that is not a chararray.
template <bool (*kHolds)(std::string_view)>
Result<Column> Test(const Inputs& in) {
  if (in[0].type != kChars) in.warnings.Add(fmt::format("{}: the argument is not a chararray", in.name), in.rows);
  ColumnWriter<uint8_t> out(kBoolean, in.rows);
  for (size_t row = 0; row < in.rows; ++row) out.Set(row, in[0].type == kChars && kHolds(in[0].Text(row)) ? 1 : 0);
  return out.Finish();
}

template <class Integer>
bool IsWhole(std::string_view text) {
  return ParseInteger<Integer>(text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0)).has_value();
}

bool IsReal(std::string_view text) { return ParseJavaDouble(text).has_value(); }

bool IsNumeric(std::string_view text) {
  const std::vector<std::string_view> parts = Split(text.substr(text.starts_with('-') ? 1 : 0), '.');
  return parts.size() <= 2 && std::ranges::all_of(parts, [](std::string_view part) {
           return !part.empty() && std::ranges::all_of(part, IsDigit);
         });
}

Result<Column> UnixToIso(const Inputs& in) {
  return MapTexts(in, [&](size_t row, TextWriter& out) {
    out.SetCopy(row, FormatIsoDateTime(InZone(in[0].Values<int64_t>()[row], DefaultZone())));
  });
}

Result<Binding> IsoToUnix(const Call& call) {
  return BindByValue(call, {.type = kLong}, [](std::vector<Value>& arguments) -> Result<Value> {
    if (arguments[0].IsNull()) return Value();
    if (const std::optional<DateTime> time = ParseIsoDateTime(arguments[0].text))
      return Value::Long(time->epoch_millis);
    return Fail(Errc::kInvalidArgument, "'{}' is not an ISO 8601 date", Printable(arguments[0].text));
  });
}

Result<Binding> CustomFormatToIso(const Call& call) {
  return BindByValue(call, {.type = kChars}, [](std::vector<Value>& arguments) -> Result<Value> {
    if (arguments[0].IsNull() || arguments[1].IsNull()) return Value();
    BOOST_OUTCOME_TRY(const JodaPattern pattern, JodaPattern::Compile(arguments[1].text));
    const std::optional<DateTime> time = pattern.Parse(arguments[0].text, DefaultZone());
    return time ? Value::Chars(FormatIsoDateTime(*time)) : Value();
  });
}

constexpr std::pair<std::string_view, std::string_view> kSameAsBuiltIn[] = {
    {"string.UPPER", "UPPER"},
    {"string.LOWER", "LOWER"},
    {"string.UcFirst", "UCFIRST"},
    {"string.LcFirst", "LCFIRST"},
    {"string.Trim", "TRIM"},
    {"string.SUBSTRING", "SUBSTRING"},
    {"string.REPLACE", "REPLACE"},
    {"string.Split", "STRSPLIT"},
    {"string.INDEXOF", "INDEXOF"},
    {"string.LASTINDEXOF", "LAST_INDEX_OF"},
    {"string.RegexExtract", "REGEX_EXTRACT"},
    {"string.RegexExtractAll", "REGEX_EXTRACT_ALL"},
    {"math.ABS", "ABS"},
    {"math.ROUND", "ROUND"},
    {"math.CEIL", "CEIL"},
    {"math.FLOOR", "FLOOR"},
    {"math.SQRT", "SQRT"},
    {"math.EXP", "EXP"},
    {"math.LOG", "LOG"},
    {"math.LOG10", "LOG10"},
    {"math.SIN", "SIN"},
    {"math.COS", "COS"},
    {"math.TAN", "TAN"},
    {"math.RANDOM", "RANDOM"},
};

}  // namespace

void AddPiggybankFunctions(Builtins& builtins) {
  for (const auto& [name, built_in] : kSameAsBuiltIn) builtins.Alias(name, built_in);
  builtins.Add("string.LENGTH", {kChars}, kInt, Length);
  builtins.Add("string.Reverse", {kChars}, kChars, Reverse);
  builtins.Add("IsInt", {kAny}, kBoolean, Test<IsWhole<int32_t>>);
  builtins.Add("IsLong", {kAny}, kBoolean, Test<IsWhole<int64_t>>);
  builtins.Add("IsFloat", {kAny}, kBoolean, Test<IsReal>);
  builtins.Add("IsDouble", {kAny}, kBoolean, Test<IsReal>);
  builtins.Add("IsNumeric", {kAny}, kBoolean, Test<IsNumeric>);
  builtins.Add("datetime.convert.UnixToISO", {kLong}, kChars, UnixToIso).Named();
  builtins.Add("datetime.convert.ISOToUnix", {kChars}, IsoToUnix).Named();
  builtins.Add("datetime.convert.CustomFormatToISO", {kChars, kChars}, CustomFormatToIso).Named();
}

}  // namespace sengi::pig
