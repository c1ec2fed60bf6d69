#pragma once

#include <optional>
#include <string_view>

#include "pig-lite/data/value.h"

namespace sengi::pig {

// Reads `(a,b)`, `{(a),(b)}` or `[k#v]` as PigStorage does, in the shape of `field`. The simple values inside are left
// as bytearrays. Nothing if the text is malformed.
std::optional<Value> ParseComplex(std::string_view text, const Field& field);

}  // namespace sengi::pig
