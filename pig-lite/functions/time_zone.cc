#include "pig-lite/functions/time_zone.h"

#include <absl/time/time.h>

#include <array>
#include <map>
#include <mutex>

#include "base/text.h"

namespace sengi::pig {
namespace {

struct NamedZone {
  std::string id;
  absl::TimeZone rules;
};

// Entries never change once their number is out, so reading one needs no lock.
struct Registry {
  std::mutex mutex;
  std::map<std::string, int32_t, std::less<>> numbers;
  std::array<std::unique_ptr<NamedZone>, 2048> zones;
  std::optional<Zone> chosen_default;
};

Registry& Zones() {
  static Registry registry;
  return registry;
}

// With the registry locked.
Zone Register(const std::string& id, absl::TimeZone rules) {
  const auto number = static_cast<int32_t>(Zones().numbers.size() + 1);
  Zones().zones.at(number) = std::make_unique<NamedZone>(NamedZone{id, rules});
  Zones().numbers.emplace(id, number);
  return {number};
}

Zone MachineZone() {
  const absl::TimeZone rules = absl::LocalTimeZone();
  absl::TimeZone::CivilTransition transition;
  if (!rules.NextTransition(absl::InfinitePast(), &transition)) return {0, rules.At(absl::UnixEpoch()).offset * 1000};
  const std::lock_guard lock(Zones().mutex);
  const auto known = Zones().numbers.find(rules.name());
  return known != Zones().numbers.end() ? Zone{known->second} : Register(rules.name(), rules);
}

std::optional<int> TakeTwoDigits(std::string_view& text, int most) {
  const std::optional<uint8_t> number = text.size() >= 2 ? ParseInteger<uint8_t>(text.substr(0, 2)) : std::nullopt;
  if (!number || *number > most) return std::nullopt;
  text.remove_prefix(2);
  return *number;
}

}  // namespace

Result<Zone> FindZone(std::string_view id) {
  if (id == "UTC") return Zone{};
  std::string_view rest = id;
  if (const std::optional<int32_t> offset = TakeOffset(rest); offset && rest.empty()) return Zone{0, *offset};
  const std::lock_guard lock(Zones().mutex);
  if (const auto known = Zones().numbers.find(id); known != Zones().numbers.end()) return Zone{known->second};
  // An id comes from the data, and the library would take a path for one.
  const bool is_name = !id.empty() && id[0] >= 'A' && id[0] <= 'Z' &&
                       id.find_first_of(".:") == std::string_view::npos && id.find("//") == std::string_view::npos &&
                       Zones().numbers.size() + 2 < Zones().zones.size();
  absl::TimeZone rules;
  if (is_name && absl::LoadTimeZone(std::string(id), &rules)) return Register(std::string(id), rules);
  return Fail(Errc::kInvalidArgument, "'{}' is not a time zone such as 'Europe/Paris' or '+01:00'", Printable(id));
}

Zone DefaultZone() {
  if (Zones().chosen_default) return *Zones().chosen_default;
  static const Zone machine = MachineZone();
  return machine;
}

Result<> SetDefaultZone(std::string_view id) {
  BOOST_OUTCOME_TRY(Zones().chosen_default, FindZone(id));
  return Ok();
}

DateTime InZone(int64_t epoch_millis, Zone zone) {
  if (zone.number == 0) return {epoch_millis, zone.offset_millis};
  return {epoch_millis, Zones().zones[zone.number]->rules.At(absl::FromUnixMillis(epoch_millis)).offset * 1000,
          zone.number};
}

DateTime FromLocal(int64_t local_millis, Zone zone, bool* skipped) {
  if (zone.number == 0) return {local_millis - zone.offset_millis, zone.offset_millis};
  const int64_t fraction = (local_millis % 1000 + 1000) % 1000;
  const absl::TimeZone::TimeInfo info =
      Zones().zones[zone.number]->rules.At(absl::CivilSecond(1970) + (local_millis - fraction) / 1000);
  if (skipped != nullptr) *skipped = info.kind == absl::TimeZone::TimeInfo::SKIPPED;
  return InZone(absl::ToUnixMillis(info.pre) + fraction, zone);
}

std::string FormatOffset(int32_t offset_millis, std::string_view separator) {
  const int32_t seconds = std::abs(offset_millis) / 1000;
  return fmt::format("{}{:02}{}{:02}", offset_millis < 0 ? '-' : '+', seconds / 3600, separator, seconds / 60 % 60);
}

std::optional<int32_t> TakeOffset(std::string_view& text) {
  if (text.starts_with('Z') || text.starts_with('z')) {
    text.remove_prefix(1);
    return 0;
  }
  if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
  const int sign = text[0] == '-' ? -1 : 1;
  std::string_view rest = text.substr(1);
  const std::optional<int> hours = TakeTwoDigits(rest, 23);
  if (!hours) return std::nullopt;
  text = rest;
  if (rest.starts_with(':')) rest.remove_prefix(1);
  const std::optional<int> minutes = TakeTwoDigits(rest, 59);
  if (minutes) text = rest;
  return sign * (*hours * 60 + minutes.value_or(0)) * 60'000;
}

std::string ZoneId(const DateTime& time) {
  if (time.zone != 0) return Zones().zones[time.zone]->id;
  return time.offset_millis == 0 ? "UTC" : FormatOffset(time.offset_millis, ":");
}

std::string ZoneAbbreviation(const DateTime& time) {
  if (time.zone == 0) return ZoneId(time);
  return Zones().zones[time.zone]->rules.At(absl::FromUnixMillis(time.epoch_millis)).zone_abbr;
}

}  // namespace sengi::pig
