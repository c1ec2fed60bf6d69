#include "base/calendar.h"

#include <ctime>

namespace sengi {
namespace {

std::string FormatTime(int64_t epoch_millis, const char* format, tm* (*split)(const time_t*, tm*)) {
  const time_t seconds = epoch_millis / 1000 - (epoch_millis % 1000 < 0 ? 1 : 0);
  tm fields{};
  split(&seconds, &fields);
  char text[64];
  return {text, strftime(text, sizeof(text), format, &fields)};
}

}  // namespace

std::string FormatLocalTime(int64_t epoch_millis, const char* format) {
  return FormatTime(epoch_millis, format, localtime_r);
}

std::string FormatUtcTime(int64_t epoch_millis, const char* format) {
  return FormatTime(epoch_millis, format, gmtime_r);
}

std::string FormatJavaDate(int64_t epoch_millis) { return FormatLocalTime(epoch_millis, "%a %b %d %T %Z %Y"); }

std::optional<int64_t> ParseLocalTime(const std::string& text, const char* format) {
  tm fields{};
  if (strptime(text.c_str(), format, &fields) == nullptr) return std::nullopt;
  fields.tm_isdst = -1;
  const int64_t epoch_millis = int64_t{mktime(&fields)} * 1000;
  return FormatLocalTime(epoch_millis, format) == text ? std::optional(epoch_millis) : std::nullopt;
}

}  // namespace sengi
