#include "base/clock.h"
#include "base/text.h"
#include "pig-lite/functions/builtin.h"
#include "pig-lite/functions/calendar.h"
#include "pig-lite/functions/joda_pattern.h"

namespace sengi::pig {
namespace {

using enum Type;

const DateTime& TimeAt(const Column& column, size_t row) { return column.Values<DateTime>()[row]; }

// Null where an argument is null. An error from `compute` fails the job.
Result<Column> MapTimes(const Inputs& in, const std::function<Result<DateTime>(size_t row)>& compute) {
  ColumnWriter<DateTime> out(kDateTime, in.rows);
  for (size_t row = 0; row < in.rows; ++row) {
    if (in.AnyNull(row)) {
      out.SetNull(row);
    } else {
      BOOST_OUTCOME_TRY(out.values()[row], compute(row));
    }
  }
  return out.Finish();
}

Result<> UsePattern(std::string_view text, JodaPattern& pattern) {
  if (pattern.text() != text) {
    BOOST_OUTCOME_TRY(pattern, JodaPattern::Compile(text));
  }
  return Ok();
}

Result<Column> FromMillis(const Inputs& in) {
  return MapRows<DateTime>(in, kDateTime,
                           [&](size_t row) { return InZone(in[0].Values<int64_t>()[row], DefaultZone()); });
}

Result<Column> FromIso(const Inputs& in) {
  return MapTimes(in, [&](size_t row) -> Result<DateTime> {
    if (const std::optional<DateTime> time = ParseIsoDateTime(in[0].Text(row))) return *time;
    return Fail(Errc::kInvalidArgument,
                "'{}' is not an ISO 8601 date; pass a pattern such as 'MM/dd/yyyy', or filter out a header row",
                Printable(in[0].Text(row)));
  });
}

Result<Column> FromPattern(const Inputs& in) {
  JodaPattern pattern;
  Zone zone = DefaultZone();
  std::optional<std::string_view> zone_id;
  return MapTimes(in, [&](size_t row) -> Result<DateTime> {
    BOOST_OUTCOME_TRY(UsePattern(in[1].Text(row), pattern));
    if (in.columns.size() > 2 && zone_id != in[2].Text(row)) {
      zone_id = in[2].Text(row);
      BOOST_OUTCOME_TRY(zone, FindZone(*zone_id));
    }
    if (const std::optional<DateTime> time = pattern.Parse(in[0].Text(row), zone)) {
      // A zone's name in the text is kept, but not an offset.
      return time->zone != 0 && !zone_id ? *time : InZone(time->epoch_millis, zone);
    }
    return Fail(Errc::kInvalidArgument, "'{}' is not a date of the pattern '{}'", Printable(in[0].Text(row)),
                Printable(pattern.text()));
  });
}

Result<Column> ToString(const Inputs& in) {
  JodaPattern pattern;
  Result<> outcome = Ok();
  Column result = MapTexts(in, [&](size_t row, TextWriter& out) {
    if (in.columns.size() > 1 && outcome) outcome = UsePattern(in[1].Text(row), pattern);
    out.SetCopy(row,
                in.columns.size() > 1 ? pattern.Format(TimeAt(in[0], row)) : FormatIsoDateTime(TimeAt(in[0], row)));
  });
  BOOST_OUTCOME_TRY(outcome);
  return result;
}

template <int kSign>
Result<Column> AddDuration(const Inputs& in) {
  return MapTimes(in, [&](size_t row) -> Result<DateTime> {
    if (const std::optional<DateTime> time = PlusPeriod(TimeAt(in[0], row), in[1].Text(row), kSign)) return *time;
    return Fail(Errc::kInvalidArgument, "'{}' is not a duration such as 'P1D' or 'PT2H30M'",
                Printable(in[1].Text(row)));
  });
}

// Every row gets the same time.
Result<Binding> CurrentTime(const Call& /*call*/) {
  const Value now = Value::Time(InZone(SystemClock().EpochMillis(), DefaultZone()));
  return Binding{{.type = kDateTime},
                 [now](const Inputs& in) { return MakeConstant(now, {.type = kDateTime}, in.rows); }};
}

template <int64_t kUnitMillis>
Result<Column> SinceEpoch(const Inputs& in) {
  return MapRows<int64_t>(in, kLong, [&](size_t row) { return TimeAt(in[0], row).epoch_millis / kUnitMillis; });
}

template <auto kPart>
Result<Column> OfDay(const Inputs& in) {
  return MapRows<int32_t>(in, kInt, [&](size_t row) { return kPart(LocalTime(TimeAt(in[0], row)).day); });
}

template <int64_t kUnitMillis, int64_t kCount>
Result<Column> OfClock(const Inputs& in) {
  return MapRows<int32_t>(
      in, kInt, [&](size_t row) { return LocalTime(TimeAt(in[0], row)).millis_of_day / kUnitMillis % kCount; });
}

template <int64_t kUnitMillis>
Result<Column> SpansBetween(const Inputs& in) {
  return MapRows<int64_t>(in, kLong, [&](size_t row) {
    return static_cast<int64_t>(static_cast<uint64_t>(TimeAt(in[0], row).epoch_millis) -
                                TimeAt(in[1], row).epoch_millis) /
           kUnitMillis;
  });
}

template <int64_t kUnitMonths>
Result<Column> CalendarBetween(const Inputs& in) {
  return MapRows<int64_t>(
      in, kLong, [&](size_t row) { return MonthsBetween(TimeAt(in[1], row), TimeAt(in[0], row)) / kUnitMonths; });
}

int64_t Year(absl::CivilDay day) { return day.year(); }
int Month(absl::CivilDay day) { return day.month(); }
int Day(absl::CivilDay day) { return day.day(); }

using Entry = std::pair<std::string_view, Result<Column> (*)(const Inputs&)>;

constexpr Entry kParts[] = {
    {"GetYear", OfDay<Year>},
    {"GetMonth", OfDay<Month>},
    {"GetDay", OfDay<Day>},
    {"GetWeek", OfDay<WeekOf>},
    {"GetWeekYear", OfDay<WeekYearOf>},
    {"GetHour", OfClock<kHourMillis, 24>},
    {"GetMinute", OfClock<kMinuteMillis, 60>},
    {"GetSecond", OfClock<kSecondMillis, 60>},
    {"GetMilliSecond", OfClock<1, kSecondMillis>},
};

constexpr Entry kDifferences[] = {
    {"YearsBetween", CalendarBetween<12>},           {"MonthsBetween", CalendarBetween<1>},
    {"WeeksBetween", SpansBetween<7 * kDayMillis>},  {"DaysBetween", SpansBetween<kDayMillis>},
    {"HoursBetween", SpansBetween<kHourMillis>},     {"MinutesBetween", SpansBetween<kMinuteMillis>},
    {"SecondsBetween", SpansBetween<kSecondMillis>}, {"MilliSecondsBetween", SpansBetween<1>},
};

}  // namespace

void AddTimeFunctions(Builtins& builtins) {
  builtins.Add("ToDate", {kLong}, kDateTime, FromMillis).Named();
  builtins.Add("ToDate", {kChars}, kDateTime, FromIso);
  builtins.Add("ToDate", {kChars, kChars}, kDateTime, FromPattern);
  builtins.Add("ToDate", {kChars, kChars, kChars}, kDateTime, FromPattern);
  builtins.Add("ToDateISO", {kChars}, kDateTime, FromIso);
  builtins.Alias("ToDate2ARGS", "ToDate");
  builtins.Alias("ToDate3ARGS", "ToDate");
  builtins.Add("ToString", {kDateTime}, kChars, ToString).Named();
  builtins.Add("ToString", {kDateTime, kChars}, kChars, ToString).Named();
  builtins.Add("ToMilliSeconds", {kDateTime}, kLong, SinceEpoch<1>).Named();
  builtins.Add("ToUnixTime", {kDateTime}, kLong, SinceEpoch<kSecondMillis>).Named();
  builtins.Add("AddDuration", {kDateTime, kChars}, kDateTime, AddDuration<1>).Named();
  builtins.Add("SubtractDuration", {kDateTime, kChars}, kDateTime, AddDuration<-1>).Named();
  builtins.Add("CurrentTime", {}, CurrentTime);
  for (const auto& [name, kernel] : kParts) builtins.Add(name, {kDateTime}, kInt, kernel).Named();
  for (const auto& [name, kernel] : kDifferences) builtins.Add(name, {kDateTime, kDateTime}, kLong, kernel).Named();
}

}  // namespace sengi::pig
