#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace sengi::pig {

// A Java pattern in PCRE2's syntax.
Result<std::string> TranslateJavaRegex(std::string_view pattern);

// The one text that a pattern matches, if it is that simple.
std::optional<std::string> LiteralOfRegex(std::string_view pattern);

}  // namespace sengi::pig
