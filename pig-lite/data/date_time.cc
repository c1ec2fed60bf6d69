#include "pig-lite/data/date_time.h"

#include <fmt/format.h>

#include "pig-lite/functions/calendar.h"
#include "pig-lite/functions/time_zone.h"

namespace sengi::pig {
namespace {

// Joda-Time's dateOptionalTimeParser.
class IsoParser {
 public:
  explicit IsoParser(std::string_view text) : rest_(text) {}

  std::optional<DateTime> Parse() {
    const size_t size = rest_.size();
    const std::optional<absl::CivilDay> day = Date();
    std::optional<int64_t> millis = 0;
    std::optional<int32_t> offset;
    if (constexpr size_t kDateBytes = 10; Take("Tt") || (size - rest_.size() == kDateBytes && Take(" "))) {
      millis = TimeOfDay();
      offset = TakeOffset(rest_);
    }
    if (!day || !millis || !rest_.empty()) return std::nullopt;
    bool skipped = false;
    const DateTime time = FromLocal(LocalMillis(*day, *millis), offset ? Zone{0, *offset} : DefaultZone(), &skipped);
    return skipped ? std::nullopt : std::optional(time);
  }

 private:
  bool Take(std::string_view characters) {
    if (rest_.empty() || characters.find(rest_[0]) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  // -1 if there is none. `digits_` says how long it was.
  int64_t Number(size_t most_digits) {
    int64_t number = 0;
    for (digits_ = 0; digits_ < std::min(most_digits, rest_.size()) && rest_[digits_] >= '0' && rest_[digits_] <= '9';
         ++digits_) {
      number = number * 10 + (rest_[digits_] - '0');
    }
    rest_.remove_prefix(digits_);
    return digits_ == 0 ? -1 : number;
  }

  std::optional<absl::CivilDay> Date() {
    const int sign = !Take("+") && Take("-") ? -1 : 1;
    const int64_t year = sign * Number(9);
    if (digits_ == 0) return std::nullopt;
    if (!Take("-")) return DayOf(year, 1, 1);
    if (Take("Ww")) {
      const int64_t week = Number(2);
      return DayOfWeek(year, week, Take("-") ? Number(1) : 1);
    }
    const int64_t month = Number(3);
    if (digits_ == 3) return DayOfYear(year, month);
    return DayOf(year, month, Take("-") ? Number(2) : 1);
  }

  // The last unit that is given may have a fraction.
  std::optional<int64_t> TimeOfDay() {
    int64_t millis = 0;
    for (const int64_t unit : {kHourMillis, kMinuteMillis, kSecondMillis}) {
      const int64_t count = Number(2);
      if (count < 0) return unit == kHourMillis ? std::optional(millis) : std::nullopt;
      if (count >= (unit == kHourMillis ? 24 : 60)) return std::nullopt;
      millis += count * unit;
      if (Take(".,")) {
        int64_t fraction = Number(9) * unit;
        for (size_t i = 0; i < digits_; ++i) fraction /= 10;
        return digits_ == 0 ? std::nullopt : std::optional(millis + fraction);
      }
      if (unit == kSecondMillis || !Take(":")) break;
    }
    return millis;
  }

  std::string_view rest_;
  size_t digits_ = 0;
};

}  // namespace

std::optional<DateTime> ParseIsoDateTime(std::string_view text) { return IsoParser(text).Parse(); }

std::string FormatIsoDateTime(const DateTime& time) {
  const auto [day, millis] = LocalTime(time);
  std::string offset = time.offset_millis == 0 ? "Z" : FormatOffset(time.offset_millis, ":");
  if (const int64_t seconds = std::abs(time.offset_millis) % kMinuteMillis / kSecondMillis; seconds != 0) {
    offset += fmt::format(":{:02}", seconds);
  }
  return fmt::format("{}{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}{}", day.year() < 0 ? "-" : "", std::abs(day.year()),
                     day.month(), day.day(), millis / kHourMillis, millis / kMinuteMillis % 60,
                     millis / kSecondMillis % 60, millis % kSecondMillis, offset);
}

}  // namespace sengi::pig
