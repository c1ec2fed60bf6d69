#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sengi::fsshell {

// The main function of bin/hadoop or bin/hdfs.
int Launch(std::string_view program, std::span<const std::string> words);

std::vector<std::string> SubcommandNames(std::string_view program);

}  // namespace sengi::fsshell
