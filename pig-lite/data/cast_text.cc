#include "pig-lite/data/cast_text.h"

#include <algorithm>

#include "base/text.h"
#include "pig-lite/data/big_number.h"
#include "pig-lite/data/column_builder.h"
#include "pig-lite/data/parse_number.h"

namespace sengi::pig {
namespace {

bool IsNumberWithout(std::string_view text, std::string_view dropped) {
  std::string rest(text);
  std::erase_if(rest, [&](char c) { return dropped.find(c) != std::string_view::npos; });
  return rest.size() != text.size() && ParseJavaDouble(rest).has_value();
}

std::string_view LikelyCause(std::string_view text, Type type, bool is_on_first_line) {
  static constexpr std::string_view kMissing[] = {"", "null", "\\n", "na", "n/a", "#n/a", "nan", "none", "-", "?"};
  const std::string_view trimmed = Trim(text);
  if (std::ranges::find(kMissing, AsciiLower(trimmed)) != std::end(kMissing)) return "a mark for a missing value";
  const bool is_quoted = trimmed.starts_with('"') || trimmed.ends_with('"');
  const bool has_digit = trimmed.find_first_of("0123456789") != std::string_view::npos;
  if (is_on_first_line && !has_digit) return "a header row";
  if (is_quoted) return "quotes, which PigStorage keeps; CSVExcelStorage reads them";
  if (type == Type::kDateTime) return "not ISO 8601; load it as a chararray and give ToDate its pattern";
  if (!IsNumber(type)) return {};
  if (ParseJavaDouble(text)) return "out of range";
  if (IsNumberWithout(trimmed, ",")) return "a decimal comma or a thousands separator";
  if (IsNumberWithout(trimmed, ",.' \u00A0\u202F")) return "a thousands separator";
  if (IsNumberWithout(trimmed, ", %$\u20AC\u00A3")) return "a currency or percent sign";
  if (trimmed.find_first_of(",;|\t") != std::string_view::npos) return "another delimiter";
  return is_on_first_line ? "a header row" : "";
}

// `plain` takes the usual forms quickly, and `general` all of them. Empty text is null without a warning.
template <class T, class Plain, class General>
Column Parse(const Column& column, const Field& to, Warnings& warnings, Plain plain, General general) {
  ColumnWriter<T> out(to.type, column.size);
  const auto* texts = column.Values<std::string_view>();
  T* values = out.values();
  std::string_view first_failure;
  uint64_t failures = 0;
  for (size_t row = 0, rows = column.size; row < rows; ++row) {
    const std::string_view text = texts[row];
    if (plain(text, values[row])) [[likely]] {
      continue;
    }
    if (const std::optional<T> value = text.empty() ? std::nullopt : general(text)) {
      values[row] = *value;
    } else {
      out.SetNull(row);
      if (!text.empty() && failures++ == 0) first_failure = text;
    }
  }
  WarnOfFailedCasts(to, first_failure, failures, warnings);
  return out.Finish();
}

std::optional<uint8_t> ParseBoolean(std::string_view text) {
  const std::string lower = AsciiLower(text.substr(0, sizeof("false")));
  if (lower == "true" || lower == "false") return lower == "true" ? 1 : 0;
  return std::nullopt;
}

Column ToChars(const Column& column, const Field& to, Warnings& warnings) {
  Column same = column;
  same.type = Type::kChars;
  if (column.is_ascii || std::ranges::all_of(std::span(column.Values<std::string_view>(), column.size), IsValidUtf8)) {
    return same;
  }
  TextWriter out(Type::kChars, column.size);
  out.Keep(column);
  const std::string what =
      fmt::format("bytes of {} that are not UTF-8 became U+FFFD", to.name.empty() ? "a text" : to.name);
  for (size_t row = 0; row < column.size; ++row) {
    if (column.IsNull(row)) {
      out.SetNull(row);
    } else if (IsValidUtf8(column.Text(row))) {
      out.Set(row, column.Text(row));
    } else {
      out.SetCopy(row, RepairUtf8(column.Text(row)));
      warnings.Add(what, column.Text(row), "another encoding; convert the file with iconv");
    }
  }
  return out.Finish();
}

Result<Column> ToBigNumbers(const Column& column, const Field& to) {
  TextWriter out(to.type, column.size);
  for (size_t row = 0; row < column.size; ++row) {
    const std::string_view text = column.Text(row);
    if (text.empty()) {
      out.SetNull(row);
      continue;
    }
    const auto number = to.type == Type::kBigInteger ? BigNumber::ParseInteger(text) : BigNumber::ParseDecimal(text);
    if (!number) {
      return Fail(Errc::kInvalidArgument, "'{}'{} is not a {}", Printable(text.substr(0, 60)),
                  to.name.empty() ? "" : " in " + to.name, NameOf(to.type));
    }
    out.SetCopy(row, number->ToString());
  }
  return out.Finish();
}

}  // namespace

void WarnOfFailedCasts(const Field& to, std::string_view first, uint64_t count, Warnings& warnings) {
  if (count == 0) return;
  warnings.Add(
      fmt::format("{} is not a valid {} and became null", to.name.empty() ? "a value" : to.name, NameOf(to.type)),
      first, LikelyCause(first, to.type, warnings.IsOnFirstLine(first)), count);
}

Result<Column> CastText(const Column& column, const Field& to, Warnings& warnings) {
  const bool is_bytes = column.type == Type::kBytes;
  const auto integer = [](std::string_view text, auto& value)
                           __attribute__((always_inline)) { return ParsePlainInteger(text, value); };
  const auto real = [](std::string_view text, auto& value)
                        __attribute__((always_inline)) { return ParsePlainReal(text, value); };
  const auto none = [](std::string_view /*text*/, auto& /*value*/) { return false; };
  switch (to.type) {
    case Type::kBoolean:
      return Parse<uint8_t>(column, to, warnings, none, ParseBoolean);
    case Type::kInt:
      return Parse<int32_t>(column, to, warnings, integer, is_bytes ? BytesToInt : CharsToInt);
    case Type::kLong:
      return Parse<int64_t>(column, to, warnings, integer, is_bytes ? BytesToLong : CharsToLong);
    case Type::kFloat:
      return Parse<float>(column, to, warnings, real, ParseJavaFloat);
    case Type::kDouble:
      return Parse<double>(column, to, warnings, real, ParseJavaDouble);
    case Type::kDateTime:
      return Parse<DateTime>(column, to, warnings, none, ParseIsoDateTime);
    case Type::kChars:
      return ToChars(column, to, warnings);
    default:
      return ToBigNumbers(column, to);
  }
}

}  // namespace sengi::pig
