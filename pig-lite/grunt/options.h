#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace sengi::pig {

// The command line of `pig`.
struct Options {
  enum class Action : uint8_t { kRun, kCheck, kDryRun, kHelp, kVersion, kClassPath, kApache };

  Action action = Action::kRun;
  std::optional<std::string> mode;
  std::optional<std::string> script_file;
  std::optional<std::string> script_text;
  std::vector<std::string> parameters;
  std::vector<std::string> parameter_files;
  std::vector<std::string> property_files;
  std::vector<std::string> properties;  // "key=value"
  std::vector<std::string> disabled_rules;
};

Result<Options> ParseOptions(std::span<const std::string> words);
std::string Usage();

}  // namespace sengi::pig
