#include "pig-lite/data/print.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "pig-lite/data/column_builder.h"
#include "pig-lite/data/java_digits.h"
#include "pig-lite/data/tagged.h"

namespace sengi::pig {
namespace {

constexpr uint64_t kEightDigits = 100'000'000;
constexpr uint64_t kZeros = 0x3030303030303030;

// One digit in each byte, the first in the lowest, for a number below 10^8.
inline uint64_t SpreadDigits(uint64_t number) {
  const uint64_t fours = (number / 10'000) | ((number % 10'000) << 32);
  const uint64_t hundreds = ((fours * 10'486) >> 20) & 0x0000007F0000007F;
  const uint64_t twos = hundreds | ((fours - (hundreds * 100)) << 16);
  const uint64_t tens = ((twos * 103) >> 10) & 0x000F000F000F000F;
  return tens | ((twos - (tens * 10)) << 8);
}

inline char* PrintShort(char* out, uint64_t number) {
  const uint64_t digits = SpreadDigits(number);
  const int leading_zeros = std::countr_zero(digits | (uint64_t{1} << 56)) / 8;
  StoreRaw(out, (digits | kZeros) >> (leading_zeros * 8));
  return out + 8 - leading_zeros;
}

[[gnu::always_inline]] inline char* PrintInteger(char* out, int64_t value) {
  *out = '-';
  out += value < 0 ? 1 : 0;
  const uint64_t size = value < 0 ? -static_cast<uint64_t>(value) : value;
  if (size < kEightDigits) [[likely]] {
    return PrintShort(out, size);
  }
  return StoreRaw(PrintNumber(out, static_cast<int64_t>(size / kEightDigits)),
                  SpreadDigits(size % kEightDigits) | kZeros);
}

char* Put(char* out, std::string_view text) { return std::ranges::copy(text, out).out; }

template <class Real>
char* PrintRareReal(char* out, Real size) {
  if (std::isinf(size)) return Put(out, "Infinity");
  if (size == 0) return Put(out, "0.0");
  if constexpr (std::is_same_v<Real, double>) {
    // Here Java's digits are the shortest, unless the number is a power of two.
    if (size >= 1e-2 && size < 1e7 && (std::bit_cast<uint64_t>(size) << 12) != 0) {
      return std::to_chars(out, out + kMaxNumberChars - 1, size, std::chars_format::fixed).ptr;
    }
  }
  auto [digits, exponent] = JavaDigits(size);
  if (exponent <= -3 || exponent >= 8) {
    digits.insert(1, digits.size() == 1 ? ".0" : ".");
    return PrintInteger(Put(Put(out, digits), "E"), exponent - 1);
  }
  if (exponent <= 0) return Put(std::fill_n(Put(out, "0."), -exponent, '0'), digits);
  digits.resize(std::max<size_t>(digits.size(), exponent + 1), '0');
  return Put(out, digits.insert(exponent, "."));
}

// Most numbers in data have few decimals. If so few digits read back as the number, they are the ones that Java prints.
template <class Real>
[[gnu::always_inline]] inline char* PrintReal(char* out, Real value) {
  constexpr bool kIsDouble = std::is_same_v<Real, double>;
  constexpr uint64_t kScale = kIsDouble ? kEightDigits : 100;
  constexpr Real kBound = kIsDouble ? 1e7 : 1e4;
  if (std::isnan(value)) return Put(out, "NaN");
  *out = '-';
  out += std::signbit(value) ? 1 : 0;
  const Real size = std::abs(value);
  if (size < static_cast<Real>(1e-3) || size >= kBound) return PrintRareReal(out, size);
  const auto scaled =
      static_cast<int64_t>((static_cast<double>(size) * kScale) + 0.5);  // NOLINT(bugprone-incorrect-roundings)
  if (static_cast<Real>(scaled) / kScale != size) return PrintRareReal(out, size);
  out = PrintShort(out, static_cast<uint64_t>(scaled) / kScale);
  *out++ = '.';
  const uint64_t decimals = SpreadDigits(static_cast<uint64_t>(scaled) % kScale * (kEightDigits / kScale));
  StoreRaw(out, decimals | kZeros);
  return out + 8 - (std::countl_zero(decimals | 1) / 8);
}

// For a type that is a number or a text.
[[gnu::always_inline]] inline char* PrintSimple(char* out, Type type, const void* values, size_t row) {
  switch (type) {
    case Type::kInt:
      return PrintInteger(out, static_cast<const int32_t*>(values)[row]);
    case Type::kLong:
      return PrintInteger(out, static_cast<const int64_t*>(values)[row]);
    case Type::kFloat:
      return PrintReal(out, static_cast<const float*>(values)[row]);
    case Type::kDouble:
      return PrintReal(out, static_cast<const double*>(values)[row]);
    default:
      return CopyPadded(out, static_cast<const std::string_view*>(values)[row]);
  }
}

bool IsSimple(Type type) { return IsNumber(type) || type == Type::kBytes || type == Type::kChars; }

void PrintFields(const Column& tuples, size_t row, char delimiter, ByteBuffer& out) {
  for (size_t index = 0; index < tuples.Width(row); ++index) {
    if (index != 0) out.Append(delimiter);
    PrintValue(tuples.children[index], row, out);
  }
}

// Java's HashMap lists its entries by bucket, and doubles its 16 buckets when they are three quarters full.
void PrintMap(const Column& maps, size_t row, ByteBuffer& out) {
  const size_t count = maps.End(row) - maps.Begin(row);
  size_t buckets = 16;
  while (count > buckets / 4 * 3) buckets *= 2;
  std::vector<std::pair<size_t, uint32_t>> entries;
  for (uint32_t entry = maps.Begin(row); entry < maps.End(row); ++entry) {
    const auto hash = static_cast<uint32_t>(JavaHash(maps.children[0].At(entry)));
    entries.emplace_back((hash ^ (hash >> 16)) % buckets, entry);
  }
  std::ranges::sort(entries);
  out.Append('[');
  for (size_t i = 0; i < count; ++i) {
    if (i != 0) out.Append(',');
    PrintValue(maps.children[0], entries[i].second, out);
    out.Append('#');
    PrintValue(maps.children[1], entries[i].second, out);
  }
  out.Append(']');
}

}  // namespace

char* PrintNumber(char* out, int64_t value) { return PrintInteger(out, value); }
char* PrintNumber(char* out, double value) { return PrintReal(out, value); }
char* PrintNumber(char* out, float value) { return PrintReal(out, value); }

void PrintValue(const Column& column, size_t row, ByteBuffer& out) {
  if (column.IsNull(row)) return;
  switch (column.type) {
    case Type::kBoolean:
      return out.Append(column.Values<uint8_t>()[row] != 0 ? "true" : "false");
    case Type::kDateTime:
      return out.Append(FormatIsoDateTime(column.Values<DateTime>()[row]));
    case Type::kAny:
      return PrintValue(Unmix(Slice(column, row, 1)), 0, out);
    case Type::kMap:
      return PrintMap(column, row, out);
    case Type::kTuple:
      out.Append('(');
      PrintFields(column, row, ',', out);
      return out.Append(')');
    case Type::kBag:
      out.Append('{');
      for (uint32_t element = column.Begin(row); element < column.End(row); ++element) {
        if (element != column.Begin(row)) out.Append(',');
        PrintValue(column.children[0], element, out);
      }
      return out.Append('}');
    default:
      char* start = out.Reserve(IsHeldAsText(column.type) ? column.Text(row).size() : kMaxNumberChars);
      return out.Commit(PrintSimple(start, column.type, column.values, row));
  }
}

std::string ToText(const Value& value) {
  if (IsHeldAsText(value.type)) return value.text;
  ByteBuffer out;
  PrintValue(FromValues({&value, 1}), 0, out);
  return std::string(out.view());
}

Column PrintColumn(const Column& column) {
  TextWriter out(Type::kChars, column.size);
  ByteBuffer text;
  for (size_t row = 0; row < column.size; ++row) {
    if (column.IsNull(row)) {
      out.SetNull(row);
    } else {
      text.Clear();
      PrintValue(column, row, text);
      out.SetCopy(row, text.view());
    }
  }
  return out.Finish();
}

void PrintRows(const Batch& rows, char delimiter, ByteBuffer& out) {
  const bool is_simple = !rows.IsRagged() && !rows.children.empty() &&
                         std::ranges::all_of(rows.children, [](const Column& field) { return IsSimple(field.type); });
  if (!is_simple) {
    for (size_t row = 0; row < rows.size; ++row) {
      PrintFields(rows, row, delimiter, out);
      out.Append('\n');
    }
    return;
  }
  // Local copies, which the compiler need not load again after each byte that is written.
  struct Source {
    Type type;
    const uint8_t* nulls;
    const void* values;
  };
  std::vector<Source> sources;
  size_t bound = 0;
  for (const Column& field : rows.children) {
    sources.push_back({field.type, field.nulls, field.values});
    bound += IsHeldAsText(field.type) ? TaggedBytesBound(field) : rows.size * kMaxNumberChars;
  }
  const std::span<const Source> fields(sources);
  char* next = out.Reserve(bound);
  for (size_t row = 0, count = rows.size; row < count; ++row) {
    for (const Source& field : fields) {
      if (field.nulls == nullptr || field.nulls[row] == 0) next = PrintSimple(next, field.type, field.values, row);
      *next++ = delimiter;
    }
    next[-1] = '\n';
  }
  out.Commit(next);
}

}  // namespace sengi::pig
