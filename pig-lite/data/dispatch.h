#pragma once

#include <cstdint>

#include "pig-lite/data/schema.h"

namespace sengi::pig {

constexpr bool IsMachineNumber(Type type) { return type >= Type::kInt && type <= Type::kDouble; }

// Calls `body` with a zero of the element type of an int, long, float or double column.
template <class Body>
auto WithNumberType(Type type, Body&& body) {
  switch (type) {
    case Type::kInt:
      return body(int32_t{});
    case Type::kLong:
      return body(int64_t{});
    case Type::kFloat:
      return body(float{});
    default:
      return body(double{});
  }
}

}  // namespace sengi::pig
