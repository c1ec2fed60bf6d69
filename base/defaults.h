#pragma once

#include <optional>
#include <string_view>

namespace sengi {

// The value of a configuration key that nobody set. It may refer to other keys.
std::optional<std::string_view> DefaultValueOf(std::string_view key);

// The key that replaced a deprecated one, or else `key` itself.
std::string_view CurrentNameOf(std::string_view key);

}  // namespace sengi
