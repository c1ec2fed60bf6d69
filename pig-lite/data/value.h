#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "pig-lite/data/date_time.h"
#include "pig-lite/data/schema.h"

namespace sengi::pig {

// One value of any type, which owns its contents. It is for constants and rare paths; columns are the main path.
struct Value {
  Type type = Type::kNull;
  int64_t integer = 0;  // A boolean, an int or a long.
  double real = 0;      // A float or a double.
  DateTime time{};
  std::string text{};          // Bytes, characters in UTF-8, or a big number as Java prints it.
  std::vector<Value> items{};  // A tuple's fields, a bag's tuples, or a map's keys (chararrays) and values in turn.

  static Value Boolean(bool value) { return {.type = Type::kBoolean, .integer = value ? 1 : 0}; }
  static Value Int(int32_t value) { return {.type = Type::kInt, .integer = value}; }
  static Value Long(int64_t value) { return {.type = Type::kLong, .integer = value}; }
  static Value Float(float value) { return {.type = Type::kFloat, .real = value}; }
  static Value Double(double value) { return {.type = Type::kDouble, .real = value}; }
  static Value Time(DateTime value) { return {.type = Type::kDateTime, .time = value}; }
  static Value Bytes(std::string_view value) { return {.type = Type::kBytes, .text = std::string(value)}; }
  static Value Chars(std::string_view value) { return {.type = Type::kChars, .text = std::string(value)}; }
  static Value Tuple(std::vector<Value> fields) { return {.type = Type::kTuple, .items = std::move(fields)}; }
  static Value Bag(std::vector<Value> tuples) { return {.type = Type::kBag, .items = std::move(tuples)}; }
  static Value Map(std::vector<Value> entries) { return {.type = Type::kMap, .items = std::move(entries)}; }

  [[nodiscard]] bool IsNull() const { return type == Type::kNull; }
  // Adds an entry to a map, or replaces the value of one that has this key.
  void Put(std::string_view key, Value value);
};

// Pig's order, as negative, zero or positive: by type first, null least, chararrays by UTF-16 units, tuples by length
// and then by field. Bags and maps are equal whatever the order of their contents.
int Compare(const Value& a, const Value& b);
int CompareUtf16(std::string_view a, std::string_view b);

// A bag's tuples, or a map's entries as pairs, in that order.
std::vector<Value> SortedContents(const Value& bag_or_map);

inline bool operator==(const Value& a, const Value& b) { return Compare(a, b) == 0; }
inline bool operator<(const Value& a, const Value& b) { return Compare(a, b) < 0; }

// Java's hashCode() of the object that Pig would hold.
int32_t JavaHash(const Value& value);

// The type of a constant, as Pig infers it.
Field FieldOf(const Value& value);

}  // namespace sengi::pig
