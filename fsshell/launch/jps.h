#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sengi::fsshell {

struct ListedProcess {
  std::string full_name;  // The main class with its package, or the jar with its folder.
  std::string name;
  std::vector<std::string_view> options;  // The JVM's.
  std::vector<std::string_view> arguments;
};

// Nothing unless the command line is that of a JVM or of one of Sengi's daemons.
std::optional<ListedProcess> DescribeProcess(std::span<const std::string_view> command);

// The JDK's jps, with Sengi's daemons under the names that tutorials look for.
int RunJps(std::span<const std::string> words);

}  // namespace sengi::fsshell
