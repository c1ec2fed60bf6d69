#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/config.h"
#include "base/result.h"
#include "fsshell/launch/daemons.h"

// A NameNode and several DataNodes on this host. DataNode 1 is the configured one; the others have numbered folders and
// take any free ports.
namespace sengi::fsshell {

inline constexpr int kMostLocalDataNodes = 64;

DaemonId LocalDataNode(int number);

// The value of --datanodes.
Result<int> ParseDataNodeCount(std::string_view text);

// Those that have a folder, and at least one. Leaving out one that ran before would make its blocks go missing.
Result<int> CountKnownDataNodes(const Config& config);

// Starts at once those that are not running, and returns when they serve. If one fails, none of them stays.
Result<std::vector<StartedDaemon>> StartLocalDaemons(const Config& config, bool with_namenode, int datanodes,
                                                     std::optional<int> witness = std::nullopt);

}  // namespace sengi::fsshell
