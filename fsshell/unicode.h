#pragma once

#include <string>
#include <string_view>

// Names as UTF-8, whatever the user's locale is.
namespace sengi::fsshell {

// Puts '?' for each character that shows nothing, except those in `kept`.
std::string HideUnprintable(std::string_view text, std::string_view kept = {});

std::string LowerCase(std::string_view text);

}  // namespace sengi::fsshell
