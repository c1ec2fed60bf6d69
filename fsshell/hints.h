#pragma once

#include <optional>
#include <string_view>

#include "base/error.h"

namespace sengi::fsshell {

// What a person most likely has to do about an error of a command.
std::optional<std::string_view> AdviceFor(std::string_view command, const Error& error);

}  // namespace sengi::fsshell
