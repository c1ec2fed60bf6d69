#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "pig-lite/data/schema.h"

// The numbers of Apache Pig's DataType, which its files hold.
namespace sengi::pig {

inline constexpr std::pair<Type, uint8_t> kTypeCodes[] = {
    {Type::kNull, 1},        {Type::kBoolean, 5},   {Type::kInt, 10},    {Type::kLong, 15},  {Type::kFloat, 20},
    {Type::kDouble, 25},     {Type::kDateTime, 30}, {Type::kBytes, 50},  {Type::kChars, 55}, {Type::kBigInteger, 65},
    {Type::kBigDecimal, 70}, {Type::kMap, 100},     {Type::kTuple, 110}, {Type::kBag, 120},
};

inline uint8_t CodeOf(Type type) {
  for (const auto& [known, code] : kTypeCodes) {
    if (known == type) return code;
  }
  return 0;
}

inline std::optional<Type> TypeOfCode(int code) {
  for (const auto& [type, known] : kTypeCodes) {
    if (known == code) return type;
  }
  return std::nullopt;
}

}  // namespace sengi::pig
