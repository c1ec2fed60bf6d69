#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace sengi::server {

// An option of one daemon, such as "format". Hadoop writes these with one dash and in any case; two dashes work too.
struct DaemonOption {
  std::string_view name;
  std::string_view help;
  bool takes_value = false;
};

struct DaemonSpec {
  std::string_view name;  // "namenode": it names the log and the pid file.
  std::string_view description;
  std::vector<DaemonOption> options;
};

struct CommandLine {
  std::vector<std::string> config_files;
  std::vector<std::string> definitions;
  std::map<std::string, std::string, std::less<>> options;  // Those given. A flag's value is empty.
  std::optional<std::string> help;                          // The text to print, if it was asked for.
};

// `arguments` leaves out the program's name.
Result<CommandLine> ParseCommandLine(const DaemonSpec& spec, std::vector<std::string> arguments);

}  // namespace sengi::server
