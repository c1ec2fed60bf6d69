#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <functional>
#include <string_view>

#include "base/result.h"

// The daemon's log, for any thread. Each line goes through Printable(), so users' text may be passed as it is.
namespace sengi::server {

enum class LogLevel : uint8_t { kInfo, kWarning, kError };

// Until this is called, lines go to standard error.
Result<> OpenLog(const std::filesystem::path& file, bool also_standard_error);

// A further log, rotated like the daemon's. The function takes whole lines but for the last line break, as they are.
Result<std::function<void(std::string_view lines)>> OpenPlainLog(const std::filesystem::path& file);

void WriteLog(LogLevel level, std::string_view line);

template <class... Args>
void LogInfo(fmt::format_string<Args...> format, Args&&... args) {
  WriteLog(LogLevel::kInfo, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void LogWarning(fmt::format_string<Args...> format, Args&&... args) {
  WriteLog(LogLevel::kWarning, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void LogError(fmt::format_string<Args...> format, Args&&... args) {
  WriteLog(LogLevel::kError, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace sengi::server
