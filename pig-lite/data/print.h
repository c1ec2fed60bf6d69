#pragma once

#include <cstdint>
#include <string>

#include "pig-lite/data/column.h"

// Values as DUMP and PigStorage write them, which for numbers is as Java 17 does.
namespace sengi::pig {

inline constexpr size_t kMaxNumberChars = 32;

// Each may write kMaxNumberChars, and returns the end of the number.
char* PrintNumber(char* out, int64_t value);
char* PrintNumber(char* out, double value);
char* PrintNumber(char* out, float value);
inline char* PrintNumber(char* out, int32_t value) { return PrintNumber(out, int64_t{value}); }

// Null is nothing.
void PrintValue(const Column& column, size_t row, ByteBuffer& out);
std::string ToText(const Value& value);

// The printed form of every value, as a chararray column in which nulls are still null.
Column PrintColumn(const Column& column);

// Each row as its fields with `delimiter` between them, then a line feed.
void PrintRows(const Batch& rows, char delimiter, ByteBuffer& out);

}  // namespace sengi::pig
