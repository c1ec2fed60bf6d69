#include "pig-lite/functions/joda_pattern.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/clock.h"
#include "base/text.h"
#include "pig-lite/functions/calendar.h"
#include "pig-lite/parser/lexer.h"

namespace sengi::pig {
namespace {

using Part = JodaPattern::Part;
using Names = std::span<const std::string_view>;

constexpr std::string_view kLetters = "GCYxweEyDMdaKhHkmsSzZ";
constexpr std::string_view kMonths[] = {"January", "February", "March",     "April",   "May",      "June",
                                        "July",    "August",   "September", "October", "November", "December"};
constexpr std::string_view kWeekdays[] = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
constexpr std::string_view kHalves[] = {"AM", "PM"};
constexpr std::string_view kEras[] = {"BC", "AD"};
// The only abbreviations that Joda-Time reads. Each stands for its zone, whatever the season.
constexpr std::pair<std::string_view, std::string_view> kZoneNames[] = {{"UTC", "UTC"},
                                                                        {"UT", "UTC"},
                                                                        {"GMT", "UTC"},
                                                                        {"EST", "America/New_York"},
                                                                        {"EDT", "America/New_York"},
                                                                        {"CST", "America/Chicago"},
                                                                        {"CDT", "America/Chicago"},
                                                                        {"MST", "America/Denver"},
                                                                        {"MDT", "America/Denver"},
                                                                        {"PST", "America/Los_Angeles"},
                                                                        {"PDT", "America/Los_Angeles"}};

bool IsYear(char letter) { return letter == 'y' || letter == 'Y' || letter == 'x'; }

Names NamesOf(char letter) {
  if (letter == 'M') return kMonths;
  if (letter == 'E') return kWeekdays;
  return letter == 'a' ? Names(kHalves) : Names(kEras);
}

// Names count from 1.
int64_t FieldOf(char letter, const LocalTime& local) {
  const int64_t year = local.day.year();
  const int64_t hour = local.millis_of_day / kHourMillis;
  switch (letter) {  // clang-format off
    case 'G': return year > 0 ? 2 : 1;
    case 'C': return std::abs(year) / 100;
    case 'Y': return year > 0 ? year : 1 - year;
    case 'y': return year;
    case 'x': return WeekYearOf(local.day);
    case 'w': return WeekOf(local.day);
    case 'e': case 'E': return WeekdayOf(local.day);
    case 'D': return absl::GetYearDay(local.day);
    case 'M': return local.day.month();
    case 'd': return local.day.day();
    case 'a': return hour / 12 + 1;
    case 'K': return hour % 12;
    case 'h': return (hour + 11) % 12 + 1;
    case 'H': return hour;
    case 'k': return (hour + 23) % 24 + 1;
    case 'm': return local.millis_of_day / kMinuteMillis % 60;
    default: return local.millis_of_day / kSecondMillis % 60;
  }  // clang-format on
}

bool TakeIgnoringCase(std::string_view& text, std::string_view wanted) {
  if (!text.starts_with(wanted) && AsciiLower(text.substr(0, wanted.size())) != AsciiLower(wanted)) return false;
  text.remove_prefix(wanted.size());
  return true;
}

class Reader {
 public:
  Reader(std::string_view text, Zone zone) : rest_(text), zone_(zone) {}

  bool Read(const Part& part, bool number_follows) {
    if (part.letter == 0) return TakeIgnoringCase(rest_, part.text);
    if (part.letter == 'z' || part.letter == 'Z') return ReadZone(part);
    const std::optional<int64_t> value = part.IsNumber() ? Number(part, number_follows) : Name(part.letter);
    Field(part.letter == 'E' ? 'e' : part.letter) = value;
    return value.has_value();
  }

  std::optional<DateTime> Finish() {
    const std::optional<absl::CivilDay> day = Day();
    const std::optional<int64_t> hour = Hour();
    const int64_t minute = Field('m').value_or(0);
    const int64_t second = Field('s').value_or(0);
    if (!rest_.empty() || !day || !hour || minute > 59 || second > 59) return std::nullopt;
    const int64_t millis =
        *hour * kHourMillis + minute * kMinuteMillis + second * kSecondMillis + Field('S').value_or(0);
    bool skipped = false;
    const DateTime time = FromLocal(LocalMillis(*day, millis), zone_, &skipped);
    return skipped ? std::nullopt : std::optional(time);
  }

 private:
  std::optional<int64_t>& Field(char letter) { return fields_[letter - 'A']; }

  std::optional<int64_t> Name(char letter) {
    const Names names = NamesOf(letter);
    for (size_t i = 0; i < names.size(); ++i) {
      if (TakeIgnoringCase(rest_, names[i]) || TakeIgnoringCase(rest_, names[i].substr(0, 3))) return i + 1;
    }
    return std::nullopt;
  }

  std::optional<int64_t> Number(const Part& part, bool number_follows) {
    size_t most = std::max<size_t>(part.count, part.letter == 'D' ? 3 : 2);
    if (part.letter == 'e' || part.letter == 'S') most = part.count;
    if (IsYear(part.letter)) most = number_follows ? part.count : 9;
    const bool negative = IsYear(part.letter) && !TakeIgnoringCase(rest_, "+") && TakeIgnoringCase(rest_, "-");
    size_t length = 0;
    while (length < std::min(most, rest_.size()) && IsDigit(rest_[length])) ++length;
    const std::string_view digits = rest_.substr(0, length);
    rest_.remove_prefix(length);
    if (part.letter == 'S' && length > 0) return ParseInteger<int64_t>((std::string(digits) + "00").substr(0, 3));
    const std::optional<int32_t> number = ParseInteger<int32_t>(digits);
    if (!number) return std::nullopt;
    if (IsYear(part.letter) && part.count == 2 && length == 2 && !negative) {
      // Two digits mean a year from 80 years ago to 19 ahead.
      static const int64_t earliest = LocalTime({SystemClock().EpochMillis()}).day.year() - 80;
      return earliest + (*number - earliest % 100 + 100) % 100;
    }
    return negative ? -*number : *number;
  }

  bool ReadZone(const Part& part) {
    std::string_view id;
    if (part.letter == 'z') {
      const auto* known =
          std::ranges::find_if(kZoneNames, [&](const auto& name) { return rest_.starts_with(name.first); });
      if (known == std::end(kZoneNames)) return false;
      rest_.remove_prefix(known->first.size());
      id = known->second;
    } else if (part.count >= 3) {
      id = rest_.substr(0, rest_.find_first_of(" ,])"));
      rest_.remove_prefix(id.size());
    } else {
      const std::optional<int32_t> offset = TakeOffset(rest_);
      zone_ = {0, offset.value_or(0)};
      return offset.has_value();
    }
    const Result<Zone> zone = FindZone(id);
    if (zone) zone_ = zone.value();
    return zone.has_value();
  }

  std::optional<absl::CivilDay> Day() {
    const bool has_day_or_month = Field('M') || Field('d') || Field('D') || Field('w') || Field('e');
    int64_t year = Field('y').value_or(Field('Y').value_or(Field('x').value_or(has_day_or_month ? 2000 : 1970)));
    if (Field('G') == 1) year = 1 - year;
    std::optional<absl::CivilDay> day = DayOf(year, Field('M').value_or(1), Field('d').value_or(1));
    if (Field('D')) day = DayOfYear(year, *Field('D'));
    if ((Field('w') || Field('x')) && !Field('d'))
      return DayOfWeek(year, Field('w').value_or(1), Field('e').value_or(1));
    // A weekday that disagrees with the date moves it within its week.
    if (day && Field('e')) return DayOfWeek(WeekYearOf(*day), WeekOf(*day), *Field('e'));
    return day;
  }

  std::optional<int64_t> Hour() {
    const int64_t half = Field('a') == 2 ? 12 : 0;
    const auto within = [](int64_t value, int64_t least, int64_t most, int64_t hour) {
      return value >= least && value <= most ? std::optional(hour) : std::nullopt;
    };
    if (const auto hour = Field('H')) return within(*hour, 0, 23, *hour);
    if (const auto hour = Field('k')) return within(*hour, 1, 24, *hour % 24);
    if (const auto hour = Field('h')) return within(*hour, 1, 12, *hour % 12 + half);
    return within(Field('K').value_or(0), 0, 11, Field('K').value_or(0) + half);
  }

  std::string_view rest_;
  Zone zone_;
  std::array<std::optional<int64_t>, 'z' - 'A' + 1> fields_;
};

}  // namespace

bool Part::IsNumber() const {
  return letter == 'M' ? count <= 2 : std::string_view("CYxweyDdKhHkmsS").find(letter) != std::string_view::npos;
}

Result<JodaPattern> JodaPattern::Compile(std::string_view pattern) {
  JodaPattern result;
  result.text_ = pattern;
  bool quoted = false;
  for (size_t at = 0; at < pattern.size();) {
    const char next = pattern[at];
    if (next == '\'' && !pattern.substr(at).starts_with("''")) {
      quoted = !quoted;
      ++at;
    } else if (quoted || !IsLetter(next)) {
      result.parts_.push_back({.text = std::string(1, next)});
      at += next == '\'' ? 2 : 1;
    } else if (kLetters.find(next) == std::string_view::npos) {
      return Fail(Errc::kInvalidArgument,
                  "the letter {0} means nothing in the date pattern '{1}'; for the letter itself write \\'{0}\\'", next,
                  Printable(pattern));
    } else {
      const size_t end = std::min(pattern.size(), pattern.find_first_not_of(next, at));
      result.parts_.push_back({next, end - at});
      at = end;
    }
  }
  return result;
}

std::string JodaPattern::Format(const DateTime& time) const {
  const LocalTime local(time);
  std::string out;
  for (const auto& part : parts_) {
    if (part.letter == 0) {
      out += part.text;
    } else if (part.letter == 'z') {
      out += ZoneAbbreviation(time);
    } else if (part.letter == 'Z') {
      out += part.count >= 3 ? ZoneId(time) : FormatOffset(time.offset_millis, part.count == 2 ? ":" : "");
    } else if (part.letter == 'S') {
      out += fmt::format("{:03}", local.millis_of_day % kSecondMillis).append(part.count, '0').substr(0, part.count);
    } else if (int64_t value = FieldOf(part.letter, local); part.IsNumber()) {
      if (IsYear(part.letter) && part.count == 2) value = std::abs(value) % 100;
      fmt::format_to(std::back_inserter(out), "{}{:0{}}", value < 0 ? "-" : "", std::abs(value), part.count);
    } else {
      out += NamesOf(part.letter)[value - 1].substr(0, part.count >= 4 ? std::string_view::npos : 3);
    }
  }
  return out;
}

std::optional<DateTime> JodaPattern::Parse(std::string_view text, Zone zone) const {
  Reader reader(text, zone);
  for (size_t i = 0; i < parts_.size(); ++i) {
    if (!reader.Read(parts_[i], i + 1 < parts_.size() && parts_[i + 1].IsNumber())) return std::nullopt;
  }
  return reader.Finish();
}

}  // namespace sengi::pig
