#include "pig-lite/data/value.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "pig-lite/data/big_number.h"
#include "pig-lite/data/order.h"

namespace sengi::pig {
namespace {

int CompareItems(const std::vector<Value>& a, const std::vector<Value>& b) {
  if (a.size() != b.size()) return ThreeWay(a.size(), b.size());
  for (size_t i = 0; i < a.size(); ++i) {
    if (const int order = Compare(a[i], b[i]); order != 0) return order;
  }
  return 0;
}

uint32_t FoldLong(uint64_t bits) { return static_cast<uint32_t>(bits ^ (bits >> 32)); }

uint32_t HashOfString(std::string_view utf8) {
  uint32_t hash = 0;
  for (size_t i = 0; i < utf8.size();) {
    const auto lead = static_cast<uint8_t>(utf8[i++]);
    const int following = std::max(std::countl_one(lead) - 1, 0);
    uint32_t code = following == 0 ? lead : lead & (0x3FU >> following);
    for (int j = 0; j < following && i < utf8.size(); ++j) code = (code << 6) | (utf8[i++] & 0x3F);
    if (code >= 0x10000) {
      hash = hash * 31 + 0xD800 + ((code - 0x10000) >> 10);
      code = 0xDC00 + (code & 0x3FF);
    }
    hash = hash * 31 + code;
  }
  return hash;
}

uint32_t HashOfBigNumber(const Value& value) {
  const BigNumber number = BigNumber::Of(value.text);
  std::vector<uint32_t> words(mpz_sizeinbase(number.unscaled.get_mpz_t(), 2) / 32 + 1);
  size_t count = 0;
  mpz_export(words.data(), &count, 1, sizeof(uint32_t), 0, 0, number.unscaled.get_mpz_t());
  uint32_t hash = 0;
  for (size_t i = 0; i < count; ++i) hash = hash * 31 + words[i];
  hash *= sgn(number.unscaled);
  return value.type == Type::kBigInteger ? hash : hash * 31 + number.scale;
}

uint32_t UnsignedHash(const Value& value) {
  uint32_t hash = 0;
  switch (value.type) {
    case Type::kBoolean:
      return value.integer != 0 ? 1231 : 1237;
    case Type::kInt:
      return value.integer;
    case Type::kLong:
      return FoldLong(value.integer);
    case Type::kFloat:
      return std::bit_cast<uint32_t>(static_cast<float>(value.real));
    case Type::kDouble:
      return FoldLong(std::bit_cast<uint64_t>(value.real));
    case Type::kDateTime:
      return FoldLong(value.time.epoch_millis);
    case Type::kBytes:
      hash = 1;
      for (const char byte : value.text) hash = hash * 31 + static_cast<int8_t>(byte);
      return hash;
    case Type::kChars:
      return HashOfString(value.text);
    case Type::kBigInteger:
    case Type::kBigDecimal:
      return HashOfBigNumber(value);
    case Type::kTuple:
      hash = 17;
      for (const Value& field : value.items) hash = field.IsNull() ? hash : hash * 31 + UnsignedHash(field);
      return hash;
    case Type::kBag:
      for (const Value& tuple : value.items) hash += UnsignedHash(tuple);
      return hash;
    case Type::kMap:
      for (size_t i = 0; i < value.items.size(); i += 2) {
        hash += UnsignedHash(value.items[i]) ^ UnsignedHash(value.items[i + 1]);
      }
      return hash;
    default:
      return 0;
  }
}

// The fields that all the tuples have, if they agree.
std::optional<Schema> CommonFields(const std::vector<Value>& tuples) {
  if (tuples.empty()) return std::nullopt;
  const Field first = FieldOf(tuples[0]);
  const bool agree = std::ranges::all_of(tuples, [&](const Value& tuple) { return SameType(first, FieldOf(tuple)); });
  return agree ? first.inner : std::nullopt;
}

}  // namespace

void Value::Put(std::string_view key, Value value) {
  for (size_t i = 0; i < items.size(); i += 2) {
    if (items[i].text == key) {
      items[i + 1] = std::move(value);
      return;
    }
  }
  items.push_back(Chars(key));
  items.push_back(std::move(value));
}

std::vector<Value> SortedContents(const Value& bag_or_map) {
  std::vector<Value> contents;
  if (bag_or_map.type == Type::kBag) {
    contents = bag_or_map.items;
  } else {
    for (size_t i = 0; i < bag_or_map.items.size(); i += 2) {
      contents.push_back(Value::Tuple({bag_or_map.items[i], bag_or_map.items[i + 1]}));
    }
  }
  std::sort(contents.begin(), contents.end());
  return contents;
}

int CompareUtf16(std::string_view a, std::string_view b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  if (in_a == a.end() || in_b == b.end()) return ThreeWay(a.size(), b.size());
  return ThreeWay(Utf16Rank(*in_a), Utf16Rank(*in_b));
}

int Compare(const Value& a, const Value& b) {
  if (a.type != b.type) return ThreeWay(a.type, b.type);
  switch (a.type) {
    case Type::kFloat:
    case Type::kDouble:
      return ThreeWay(OrderedBits(a.real), OrderedBits(b.real));
    case Type::kDateTime:
      return ThreeWay(a.time.epoch_millis, b.time.epoch_millis);
    case Type::kBytes:
      return a.text.compare(b.text);
    case Type::kChars:
      return CompareUtf16(a.text, b.text);
    case Type::kBigInteger:
    case Type::kBigDecimal:
      return Compare(BigNumber::Of(a.text), BigNumber::Of(b.text));
    case Type::kTuple:
      return CompareItems(a.items, b.items);
    case Type::kBag:
    case Type::kMap:
      return CompareItems(SortedContents(a), SortedContents(b));
    default:
      return ThreeWay(a.integer, b.integer);
  }
}

int32_t JavaHash(const Value& value) { return static_cast<int32_t>(UnsignedHash(value)); }

Field FieldOf(const Value& value) {
  Field field{.type = value.IsNull() ? Type::kBytes : value.type};
  if (value.type == Type::kTuple && !value.items.empty()) {
    Schema& fields = field.inner.emplace();
    for (const Value& item : value.items) fields.push_back(FieldOf(item));
  } else if (value.type == Type::kBag) {
    field.inner = CommonFields(value.items);
  }
  return field;
}

}  // namespace sengi::pig
