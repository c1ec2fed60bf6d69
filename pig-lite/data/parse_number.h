#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Text to numbers by Java's rules.
namespace sengi::pig {

// Double.valueOf and Float.valueOf: outer blanks, ".5", "5.", "1f", hexadecimal, "NaN" and "Infinity" are accepted.
std::optional<double> ParseJavaDouble(std::string_view text);
std::optional<float> ParseJavaFloat(std::string_view text);

// Pig's casts. Both fall back on a double, and they differ at the edges.
std::optional<int32_t> BytesToInt(std::string_view text);
std::optional<int64_t> BytesToLong(std::string_view text);
std::optional<int32_t> CharsToInt(std::string_view text);
std::optional<int64_t> CharsToLong(std::string_view text);

// Java's (int) and (long): they truncate and saturate, and NaN is 0.
int32_t DoubleToInt(double value);
int64_t DoubleToLong(double value);

}  // namespace sengi::pig
