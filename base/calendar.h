#pragma once

#include <cstdint>
#include <optional>
#include <string>

// Times as text. The formats are strftime's.
namespace sengi {

std::string FormatLocalTime(int64_t epoch_millis, const char* format);
std::string FormatUtcTime(int64_t epoch_millis, const char* format);
// "Sat Jan 02 10:20:30 UTC 2021".
std::string FormatJavaDate(int64_t epoch_millis);
// Nothing unless the text is a time that exists, written exactly in the format.
std::optional<int64_t> ParseLocalTime(const std::string& text, const char* format);

}  // namespace sengi
