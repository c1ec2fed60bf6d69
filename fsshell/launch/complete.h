#pragma once

#include <span>
#include <string>

#include "base/config.h"

namespace sengi::fsshell {

// Prints the candidates for the last of `words`, one a line. They are a command line that starts with "hadoop" or
// "hdfs", without its quoting. Directories end with a slash.
int PrintCompletions(Config config, std::span<const std::string> words);

}  // namespace sengi::fsshell
