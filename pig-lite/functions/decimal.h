#pragma once

#include <cstdint>
#include <optional>

#include "pig-lite/data/big_number.h"

namespace sengi::pig {

// Java's, with its numbers.
enum class RoundingMode : uint8_t { kUp, kDown, kCeiling, kFloor, kHalfUp, kHalfDown, kHalfEven, kUnnecessary };

// BigDecimal.valueOf: the number as it prints. Nothing for NaN and the infinities.
std::optional<BigNumber> DecimalOf(double value);

// BigDecimal.setScale. Nothing if kUnnecessary would lose digits.
std::optional<BigNumber> WithScale(const BigNumber& number, int32_t scale, RoundingMode mode);

}  // namespace sengi::pig
