#pragma once

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "pig-lite/data/value.h"

namespace sengi::pig {

// Values of every type from small ranges, so that equal ones and edge cases are frequent.
class RandomValues {
 public:
  explicit RandomValues(uint32_t seed) : random_(seed) {}

  size_t Below(size_t bound) { return random_() % bound; }

  Type AnyType(int depth) { return static_cast<Type>(Below(depth > 0 ? 14 : 11)); }

  Value Of(Type type, int depth) {
    switch (type) {
      case Type::kBoolean:
        return Value::Boolean(Below(2) == 0);
      case Type::kInt:
        return Value::Int(Pick<int32_t>({INT32_MIN, -1, 0, 1, 256, INT32_MAX}));
      case Type::kLong:
        return Value::Long(Pick<int64_t>({INT64_MIN, -1, 0, 1, int64_t{1} << 40, INT64_MAX}));
      case Type::kFloat:
        return Value::Float(Pick<float>({-INFINITY, -1.5F, -0.0F, 0.0F, 0.1F, NAN, -NAN}));
      case Type::kDouble:
        return Value::Double(Pick<double>({-1e300, -0.0, 0.0, 5e-324, 1.0, INFINITY, NAN}));
      case Type::kDateTime:
        return Value::Time({Pick<int64_t>({-1, 0, 1'000}), Pick<int32_t>({0, 3'600'000})});
      case Type::kBytes:
        return Value::Bytes(Text({std::string(1, '\0'), "\x01", "\x02", "a", "\xFF", std::string(300, 'b')}));
      case Type::kChars:
        return Value::Chars(Text({"a", "abcdefgh", "\u00E9", "\uFFFD", "\U0001F600"}));
      case Type::kBigInteger:
        return {.type = type, .text = Pick<std::string>({"-100", "-99", "0", "7", "123456789012345678901234567890"})};
      case Type::kBigDecimal:
        return {.type = type, .text = Pick<std::string>({"-1.25", "-1.2", "0.00", "0", "1.0", "1.00", "1E+3", "1E-9"})};
      default:
        return IsComplex(type) ? Complex(type, depth) : Value{};
    }
  }

  // Of one type with nulls, or of mixed types.
  std::vector<Value> Column(size_t count) {
    const Type type = AnyType(2);
    const bool is_mixed = Below(3) == 0;
    std::vector<Value> values;
    values.reserve(count);
    for (size_t i = 0; i < count; ++i) values.push_back(Below(6) == 0 ? Value{} : Of(is_mixed ? AnyType(2) : type, 2));
    return values;
  }

 private:
  template <class T>
  T Pick(const std::vector<T>& choices) {
    return choices[Below(choices.size())];
  }

  std::string Text(const std::vector<std::string>& pieces) {
    std::string text;
    for (size_t count = Below(4); count > 0; --count) text += Pick(pieces);
    return text;
  }

  Value Complex(Type type, int depth) {
    Value value{.type = type};
    for (size_t count = Below(3); count > 0; --count) {
      Value item = Of(type == Type::kBag ? Type::kTuple : AnyType(depth - 1), depth - 1);
      if (type == Type::kMap) {
        value.Put(Pick<std::string>({"k", "l", "m"}), std::move(item));
      } else {
        value.items.push_back(std::move(item));
      }
    }
    return value;
  }

  std::mt19937 random_;
};

}  // namespace sengi::pig
