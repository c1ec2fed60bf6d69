#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "pig-lite/data/date_time.h"

namespace sengi::pig {

inline constexpr std::string_view kDefaultZoneKey = "pig.datetime.default.tz";

// As in DateTime: a named zone's number, or 0 and a fixed offset.
struct Zone {
  int32_t number = 0;
  int32_t offset_millis = 0;
};

inline Zone ZoneOf(const DateTime& time) { return {time.zone, time.offset_millis}; }

// "UTC", "+05:30" or "Asia/Tokyo".
Result<Zone> FindZone(std::string_view id);
// The machine's, unless another was set. Set it only while no job runs.
Zone DefaultZone();
Result<> SetDefaultZone(std::string_view id);

DateTime InZone(int64_t epoch_millis, Zone zone);

// The instant at which the zone's clocks show `local_millis`; the earlier one if they show it twice. A time that they
// skip is moved on by the gap's length, and `skipped` says so.
DateTime FromLocal(int64_t local_millis, Zone zone, bool* skipped = nullptr);

// "+05:30", or "+0530" with no separator.
std::string FormatOffset(int32_t offset_millis, std::string_view separator);
// Takes "Z", "+05", "+0530" or "+05:30" off the text.
std::optional<int32_t> TakeOffset(std::string_view& text);

std::string ZoneId(const DateTime& time);
// "PDT"
std::string ZoneAbbreviation(const DateTime& time);

}  // namespace sengi::pig
