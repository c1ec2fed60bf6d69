#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sengi::pig {

// An instant, and where it is seen from. Only the instant counts in comparisons.
struct DateTime {
  int64_t epoch_millis = 0;
  int32_t offset_millis = 0;  // From UTC, at that instant.
  int32_t zone = 0;           // 0 for a fixed offset; otherwise this process's number for a named zone.
};

// The cast of a bytearray: ISO 8601 with an optional time and offset, in the default zone if it has no offset.
std::optional<DateTime> ParseIsoDateTime(std::string_view text);

// As Pig prints it: 2014-05-28T00:00:00.000Z.
std::string FormatIsoDateTime(const DateTime& time);

}  // namespace sengi::pig
