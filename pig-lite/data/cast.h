#pragma once

#include <string_view>

#include "base/result.h"
#include "pig-lite/data/column.h"
#include "pig-lite/data/warnings.h"

namespace sengi::pig {

// Converts from the type that the values really have. What does not convert is null and counted in `warnings` under
// `to.name`, except where Pig fails the job. A cast to bytearray changes nothing.
Result<Column> Cast(const Column& column, const Field& to, Warnings& warnings);
Result<Value> CastValue(const Value& value, const Field& to, Warnings& warnings);

// The bytes as Java would decode them: each malformed sequence becomes U+FFFD.
bool IsValidUtf8(std::string_view bytes);
std::string RepairUtf8(std::string_view bytes);

}  // namespace sengi::pig
