#include <algorithm>
#include <atomic>

#include "base/utf8.h"
#include "pig-lite/data/cast.h"
#include "pig-lite/data/print.h"
#include "pig-lite/functions/builtin.h"
#include "pig-lite/functions/byte_vector.h"
#include "pig-lite/functions/java_text.h"

namespace sengi::pig {
namespace {

using enum Type;
constexpr size_t kNone = std::string_view::npos;

template <Case kTo>
Result<Column> ChangeCase(const Inputs& in) {
  constexpr int8_t kFirst = kTo == Case::kLower ? 'A' : 'a';
  constexpr int8_t kLast = kFirst + 25;
  constexpr int8_t kCaseBit = 0x20;
  Result<> outcome = Ok();
  Column result = MapTexts(in, [&](size_t row, TextWriter& out) {
    const std::string_view text = in[0].Text(row);
    char* copy = out.memory().AllocateText(text.size());
    uint32_t beyond_ascii = 0;
    for (size_t at = 0; at < text.size(); at += kVectorBytes) {
      const auto bytes = LoadRaw<ByteVector>(&text[at]);
      beyond_ascii |= BitsOf(bytes < 0) & FirstBits(text.size() - at);
      StoreRaw(copy + at,
               bytes ^ (__builtin_convertvector((bytes >= kFirst) & (bytes <= kLast), ByteVector) & kCaseBit));
    }
    out.Set(row, {copy, text.size()});
    if (beyond_ascii == 0) return;
    if (const Result<std::string> converted = ConvertCase(text, kTo)) {
      out.SetCopy(row, converted.value());
    } else {
      outcome = converted.error();
    }
  });
  BOOST_OUTCOME_TRY(outcome);
  return result;
}

template <Case kTo>
Result<Binding> ChangeFirst(const Call& call) {
  return BindByValue(call, {.type = kChars}, [](std::vector<Value>& arguments) -> Result<Value> {
    std::string_view rest = arguments[0].text;
    if (rest.empty()) return arguments[0];
    BOOST_OUTCOME_TRY(const char32_t first, ConvertCase(TakeCodePoint(rest), kTo));
    std::string text;
    AppendUtf8(text, first);
    return Value::Chars(text.append(rest));
  });
}

template <std::string_view (*kTrim)(std::string_view)>
Result<Column> Trimmed(const Inputs& in) {
  return MapTexts(in, [&](size_t row, TextWriter& out) { out.Set(row, kTrim(in[0].Text(row))); });
}

std::string_view TrimLeft(std::string_view text) {
  return text.substr(std::min(text.size(), text.find_first_not_of(' ')));
}
std::string_view TrimRight(std::string_view text) { return text.substr(0, text.find_last_not_of(' ') + 1); }

Result<Column> Substring(const Inputs& in) {
  return MapTexts(in, [&](size_t row, TextWriter& out) {
    const std::string_view text = in[0].Text(row);
    const int64_t begin = in[1].Values<int32_t>()[row];
    const int64_t wanted_end = in[2].Values<int32_t>()[row];
    const bool ascii = IsPaddedAscii(text.substr(0, std::max<int64_t>(0, wanted_end)));
    const int64_t end = std::min(wanted_end, static_cast<int64_t>(ascii ? text.size() : Utf16Length(text)));
    if (begin < 0 || begin > end) [[unlikely]] {
      in.Warn("the range lies outside the text", text);
      out.SetNull(row);
    } else if (ascii) {
      out.Set(row, {text.data() + begin, static_cast<size_t>(end - begin)});
    } else {
      out.SetCopy(row, Utf16Substring(text, begin, end));
    }
  });
}

// A field declared as a bytearray may hold other types.
Column AsText(const Column& column) {
  return column.type == kBytes || column.type == kChars ? column : PrintColumn(column);
}

template <Type kType>
Result<Column> Concat(const Inputs& in) {
  std::vector<Column> texts;
  for (const Column& column : in.columns) texts.push_back(AsText(column));
  Column result = MapTexts(in, [&](size_t row, TextWriter& out) {
    size_t size = 0;
    for (const Column& column : texts) size += column.Text(row).size();
    char* const start = out.memory().AllocateText(size);
    char* end = start;
    for (const Column& column : texts) end = CopyPadded(end, column.Text(row));
    out.Set(row, {start, size});
  });
  result.type = kType;
  return result;
}

Result<Column> StringConcat(const Inputs& in) {
  std::vector<Column> texts;
  for (const Column& column : in.columns) texts.push_back(PrintColumn(column));
  return Concat<kChars>({in.name, texts, in.rows, in.warnings});
}

Result<Column> StartsWith(const Inputs& in) {
  return MapRows<uint8_t>(in, kBoolean, [&](size_t row) { return in[0].Text(row).starts_with(in[1].Text(row)); });
}

Result<Column> EndsWith(const Inputs& in) {
  return MapRows<uint8_t>(in, kBoolean, [&](size_t row) { return in[0].Text(row).ends_with(in[1].Text(row)); });
}

Result<char32_t> TakeFolded(std::string_view& text) {
  BOOST_OUTCOME_TRY(const char32_t upper, ConvertCase(TakeCodePoint(text), Case::kUpper));
  return ConvertCase(upper, Case::kLower);
}

Result<Column> EqualsIgnoreCase(const Inputs& in) {
  const Column left = AsText(in[0]);
  const Column right = AsText(in[1]);
  ColumnWriter<uint8_t> out(kBoolean, in.rows);
  for (size_t row = 0; row < in.rows; ++row) {
    if (in.AnyNull(row)) return Fail(Errc::kInvalidArgument, "an argument is null; filter with IS NOT NULL first");
    std::string_view a = left.Text(row);
    std::string_view b = right.Text(row);
    bool equal = true;
    while (equal && !a.empty() && !b.empty()) {
      BOOST_OUTCOME_TRY(const char32_t from_a, TakeFolded(a));
      BOOST_OUTCOME_TRY(const char32_t from_b, TakeFolded(b));
      equal = from_a == from_b;
    }
    out.Set(row, equal && a.empty() && b.empty() ? 1 : 0);
  }
  return out.Finish();
}

int32_t Utf16Position(std::string_view text, size_t offset) {
  return offset == kNone ? -1 : static_cast<int32_t>(Utf16Length(text.substr(0, offset)));
}

// Pig declares no types for this one, so it casts nothing and a bytearray gives null.
Result<Column> IndexOf(const Inputs& in) {
  if (in[0].type != kChars || in[1].type != kChars || (in.columns.size() > 2 && in[2].type != kInt)) {
    in.warnings.Add("INDEXOF: an argument is not a chararray; declare its type or cast it", in.rows);
    return MakeNulls({.type = kInt}, in.rows);
  }
  return MapRows<int32_t>(in, kInt, [&](size_t row) {
    const std::string_view text = in[0].Text(row);
    const int32_t skipped = in.columns.size() > 2 ? in[2].Values<int32_t>()[row] : 0;
    std::string_view rest = text;
    for (int32_t units = 0; units < skipped && !rest.empty();) units += TakeCodePoint(rest) > 0xFFFF ? 2 : 1;
    return Utf16Position(text, FindPadded(text, in[1].Text(row), text.size() - rest.size()));
  });
}

Result<Column> LastIndexOf(const Inputs& in) {
  return MapRows<int32_t>(
      in, kInt, [&](size_t row) { return Utf16Position(in[0].Text(row), in[0].Text(row).rfind(in[1].Text(row))); });
}

int64_t SizeAt(const Column& column, size_t row) {
  switch (column.type) {
    case kChars:
      return static_cast<int64_t>(IsPaddedAscii(column.Text(row)) ? column.Text(row).size()
                                                                  : Utf16Length(column.Text(row)));
    case kBytes:
      return static_cast<int64_t>(column.Text(row).size());
    case kTuple:
      return static_cast<int64_t>(column.Width(row));
    case kBag:
    case kMap:
      return column.End(row) - column.Begin(row);
    case kAny: {
      const Value value = column.At(row);
      return SizeAt(FromValues({&value, 1}, FieldOf(value)), 0);
    }
    default:
      return 1;
  }
}

Result<Column> Size(const Inputs& in) {
  return MapRows<int64_t>(in, kLong, [&](size_t row) { return SizeAt(in[0], row); });
}

Result<Binding> UniqueId(const Call& /*call*/) {
  return Binding{{"uniqueid", kChars}, [next = std::make_shared<std::atomic<uint64_t>>()](const Inputs& in) {
                   const uint64_t first = next->fetch_add(in.rows);
                   TextWriter out(kChars, in.rows);
                   for (size_t row = 0; row < in.rows; ++row) out.SetCopy(row, fmt::format("0-{}", first + row));
                   return out.Finish();
                 }};
}

}  // namespace

void AddStringFunctions(Builtins& builtins) {
  builtins.Add("LOWER", {kChars}, kChars, ChangeCase<Case::kLower>).Named();
  builtins.Add("UPPER", {kChars}, kChars, ChangeCase<Case::kUpper>).Named();
  builtins.Add("LCFIRST", {kChars}, ChangeFirst<Case::kLower>);
  builtins.Add("UCFIRST", {kChars}, ChangeFirst<Case::kUpper>);
  builtins.Add("TRIM", {kChars}, kChars, Trimmed<JavaTrim>);
  builtins.Add("LTRIM", {kChars}, kChars, Trimmed<TrimLeft>);
  builtins.Add("RTRIM", {kChars}, kChars, Trimmed<TrimRight>);
  builtins.Add("SUBSTRING", {kChars, kInt, kInt}, kChars, Substring);
  builtins.Add("CONCAT", {kBytes, kBytes}, kBytes, Concat<kBytes>).Variadic();
  builtins.Add("CONCAT", {kChars, kChars}, kChars, Concat<kChars>).Variadic();
  builtins.Add("StringConcat", {kAny, kAny}, kChars, StringConcat).Variadic();
  builtins.Add("STARTSWITH", {kChars, kChars}, kBoolean, StartsWith);
  builtins.Add("ENDSWITH", {kChars, kChars}, kBoolean, EndsWith);
  builtins.Add("EqualsIgnoreCase", {kAny, kAny}, kBoolean, EqualsIgnoreCase);
  builtins.Add("INDEXOF", {kAny, kAny}, kInt, IndexOf);
  builtins.Add("INDEXOF", {kAny, kAny, kAny}, kInt, IndexOf);
  builtins.Add("LAST_INDEX_OF", {kChars, kChars}, kInt, LastIndexOf);
  for (const std::string_view name : {"SIZE", "StringSize", "TupleSize", "BagSize", "MapSize", "ConstantSize"}) {
    builtins.Add(name, {kAny}, kLong, Size);
  }
  builtins.Add("UniqueID", {}, UniqueId).Impure();
}

}  // namespace sengi::pig
