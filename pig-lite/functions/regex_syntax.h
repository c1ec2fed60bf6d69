#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace sengi::pig {

enum class RegexInput : uint8_t { kAscii, kAny };

// A Java pattern in PCRE2's syntax. The two differ on `\b` and `(?i)` beyond ASCII, where Java's meaning is slower.
Result<std::string> TranslateJavaRegex(std::string_view pattern, RegexInput input);

// The one text that a pattern matches, if it is that simple.
std::optional<std::string> LiteralOfRegex(std::string_view pattern);

}  // namespace sengi::pig
