#pragma once

#include "pig-lite/data/cast.h"

namespace sengi::pig {

// Cast for a column of bytearrays or chararrays, to a simple type.
Result<Column> CastText(const Column& column, const Field& to, Warnings& warnings);

// Counts values that did not convert, of which `first` is the first.
void WarnOfFailedCasts(const Field& to, std::string_view first, uint64_t count, Warnings& warnings);

}  // namespace sengi::pig
