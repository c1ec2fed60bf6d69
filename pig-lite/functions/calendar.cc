#include "pig-lite/functions/calendar.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "pig-lite/functions/time_zone.h"

namespace sengi::pig {
namespace {

constexpr absl::CivilDay kEpoch(1970, 1, 1);

absl::CivilDay ThursdayOfWeek(absl::CivilDay day) { return day + (4 - WeekdayOf(day)); }

int DaysIn(absl::CivilMonth month) { return (absl::CivilDay(month + 1) - 1).day(); }

// Years, months, weeks, days, hours, minutes, milliseconds.
using Period = std::array<int64_t, 7>;

std::optional<int64_t> ParseSecondsAsMillis(std::string_view text) {
  const size_t point = std::min(text.size(), text.find_first_of(".,"));
  const std::optional<int32_t> whole = ParseInteger<int32_t>(text.substr(0, point));
  const auto fraction =
      ParseInteger<uint16_t>((std::string(text.substr(std::min(text.size(), point + 1))) + "000").substr(0, 3));
  if (!whole || !fraction) return std::nullopt;
  return *whole * kSecondMillis + (text.starts_with('-') ? -*fraction : *fraction);
}

std::optional<Period> ParsePeriod(std::string_view original) {
  constexpr std::string_view kUnits = "ymwdhms";
  constexpr size_t kFirstTimeUnit = 4;
  const std::string lower = AsciiLower(original);
  std::string_view text = lower;
  if (text.size() < 2 || text[0] != 'p') return std::nullopt;
  Period period{};
  size_t next_unit = 0;
  bool in_time = false;
  for (text.remove_prefix(1); !text.empty();) {
    if (text[0] == 't' && !std::exchange(in_time, true)) {
      next_unit = kFirstTimeUnit;
      text.remove_prefix(1);
    }
    const size_t end = text.find_first_of(kUnits);
    const size_t unit = end == std::string_view::npos ? end : kUnits.find(text[end], next_unit);
    if (unit == std::string_view::npos || (unit >= kFirstTimeUnit) != in_time) return std::nullopt;
    const std::string_view digits = text.substr(0, end);
    const std::optional<int64_t> amount =
        text[end] == 's' ? ParseSecondsAsMillis(digits) : std::optional<int64_t>(ParseInteger<int32_t>(digits));
    if (!amount) return std::nullopt;
    period[unit] = *amount;
    next_unit = unit + 1;
    text.remove_prefix(end + 1);
  }
  return period;
}

}  // namespace

LocalTime::LocalTime(const DateTime& time) {
  const int64_t millis = time.epoch_millis % kDayMillis + time.offset_millis + 2 * kDayMillis;
  millis_of_day = millis % kDayMillis;
  // Going through the years since the epoch is slow, so the day is worked out directly where the standard calendar can.
  const int64_t days = time.epoch_millis / kDayMillis + millis / kDayMillis - 2;
  if (constexpr int64_t kNear = 10'000'000; std::abs(days) < kNear) {
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
    day = absl::CivilDay(static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                         static_cast<unsigned>(date.day()));
  } else {
    day = kEpoch + days;
  }
}

int64_t LocalMillis(absl::CivilDay day, int64_t millis_of_day) { return (day - kEpoch) * kDayMillis + millis_of_day; }

std::optional<absl::CivilDay> DayOf(int64_t year, int64_t month, int64_t day) {
  const absl::CivilDay result(year, month, day);
  return std::abs(year) <= kMaxYear && result.month() == month && result.day() == day ? std::optional(result)
                                                                                      : std::nullopt;
}

std::optional<absl::CivilDay> DayOfYear(int64_t year, int64_t day) {
  const absl::CivilDay result(year, 1, day);
  return std::abs(year) <= kMaxYear && result.year() == year ? std::optional(result) : std::nullopt;
}

std::optional<absl::CivilDay> DayOfWeek(int64_t week_year, int64_t week, int64_t weekday) {
  const absl::CivilDay thursday = ThursdayOfWeek(absl::CivilDay(week_year, 1, 4)) + (week - 1) * 7;
  if (std::abs(week_year) > kMaxYear || thursday.year() != week_year || weekday < 1 || weekday > 7) return std::nullopt;
  return thursday + (weekday - 4);
}

int WeekdayOf(absl::CivilDay day) { return static_cast<int>(absl::GetWeekday(day)) + 1; }
int WeekOf(absl::CivilDay day) { return (absl::GetYearDay(ThursdayOfWeek(day)) + 6) / 7; }
int64_t WeekYearOf(absl::CivilDay day) { return ThursdayOfWeek(day).year(); }

DateTime PlusMonths(const DateTime& time, int64_t months) {
  if (months == 0) return time;
  const LocalTime local(time);
  const absl::CivilMonth month = absl::CivilMonth(local.day) + months;
  const absl::CivilDay day(std::clamp(month.year(), -kMaxYear, kMaxYear), month.month(),
                           std::min(local.day.day(), DaysIn(month)));
  return FromLocal(LocalMillis(day, local.millis_of_day), ZoneOf(time));
}

int64_t MonthsBetween(const DateTime& from, const DateTime& to) {
  const LocalTime a(from);
  const LocalTime b(InZone(to.epoch_millis, ZoneOf(from)));
  const bool forward = from.epoch_millis <= to.epoch_millis;
  const LocalTime& early = forward ? a : b;
  const LocalTime& late = forward ? b : a;
  const absl::CivilMonth last_month(late.day);
  const int early_day =
      late.day.day() == DaysIn(last_month) ? std::min(early.day.day(), late.day.day()) : early.day.day();
  const bool short_of_month = std::pair(late.day.day(), late.millis_of_day) < std::pair(early_day, early.millis_of_day);
  const int64_t months = std::max<int64_t>(0, last_month - absl::CivilMonth(early.day) - (short_of_month ? 1 : 0));
  return forward ? months : -months;
}

std::optional<DateTime> PlusPeriod(const DateTime& time, std::string_view text, int sign) {
  const std::optional<Period> period = ParsePeriod(text);
  if (!period) return std::nullopt;
  const auto [years, months, weeks, days, hours, minutes, millis] = *period;
  DateTime result = PlusMonths(PlusMonths(time, sign * years * 12), sign * months);
  if (std::abs(result.epoch_millis / kDayMillis) >= kMaxYear * 365) return std::nullopt;
  if (weeks != 0 || days != 0) {
    result =
        FromLocal(result.epoch_millis + result.offset_millis + sign * (weeks * 7 + days) * kDayMillis, ZoneOf(time));
  }
  return InZone(result.epoch_millis + sign * (hours * kHourMillis + minutes * kMinuteMillis + millis), ZoneOf(time));
}

}  // namespace sengi::pig
