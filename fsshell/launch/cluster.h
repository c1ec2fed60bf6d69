#pragma once

#include <span>
#include <string>

#include "base/config.h"

namespace sengi::fsshell {

// `hdfs cluster ARGUMENTS`, which start-dfs.sh and stop-dfs.sh run.
int RunClusterCommand(const Config& config, std::span<const std::string> arguments);

// `hdfs --daemon ACTION KIND ARGUMENTS`, with Hadoop's exit statuses.
int RunDaemonCommand(const std::string& action, const std::string& kind, std::span<const std::string> arguments);

}  // namespace sengi::fsshell
