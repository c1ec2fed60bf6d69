#pragma once

#include <absl/time/civil_time.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "pig-lite/data/date_time.h"

// Joda-Time's ISO calendar.
namespace sengi::pig {

inline constexpr int64_t kSecondMillis = 1000;
inline constexpr int64_t kMinuteMillis = 60 * kSecondMillis;
inline constexpr int64_t kHourMillis = 60 * kMinuteMillis;
inline constexpr int64_t kDayMillis = 24 * kHourMillis;
// Keeps every sum of milliseconds far from overflow.
inline constexpr int64_t kMaxYear = 100'000'000;

// What a clock in the time's zone shows.
struct LocalTime {
  explicit LocalTime(const DateTime& time);

  absl::CivilDay day;
  int64_t millis_of_day;
};

int64_t LocalMillis(absl::CivilDay day, int64_t millis_of_day);

// Nothing for a day that does not exist.
std::optional<absl::CivilDay> DayOf(int64_t year, int64_t month, int64_t day);
std::optional<absl::CivilDay> DayOfYear(int64_t year, int64_t day);
std::optional<absl::CivilDay> DayOfWeek(int64_t week_year, int64_t week, int64_t weekday);

// Monday is 1.
int WeekdayOf(absl::CivilDay day);
int WeekOf(absl::CivilDay day);
int64_t WeekYearOf(absl::CivilDay day);

// A day past the new month's end becomes its last.
DateTime PlusMonths(const DateTime& time, int64_t months);
// Whole months, by the clocks of `from`'s zone.
int64_t MonthsBetween(const DateTime& from, const DateTime& to);

// Adds `sign` times an ISO 8601 period, such as P1Y2M3W4DT5H6M7.8S. Nothing if it is malformed.
std::optional<DateTime> PlusPeriod(const DateTime& time, std::string_view period, int sign);

}  // namespace sengi::pig
