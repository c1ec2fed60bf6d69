#pragma once

#include <map>
#include <string>
#include <string_view>

#include "fsshell/command.h"

// Usage and help texts, made from the tables. Each ends with a newline.
namespace sengi::fsshell {

// By name, with the aliases that are not deprecated.
std::map<std::string_view, const Command*> CurrentCommands(const Tool& tool);

std::string UsageOf(const Tool& tool);
std::string UsageOf(const Tool& tool, std::string_view name, const Command& command);
std::string HelpOf(const Tool& tool);
std::string HelpOf(std::string_view name, const Command& command);
std::string_view GenericOptionsHelp();

// Indents the lines and breaks them to fit a terminal. Has no final newline.
std::string Wrapped(std::string_view text);

bool IsHelpOption(std::string_view word);

}  // namespace sengi::fsshell
