#pragma once

#include <span>
#include <string>

namespace sengi::fsshell {

// The main function of bin/sengi-cluster: a cluster for tests, on free ports and in a temporary folder.
int RunDisposableCluster(std::span<const std::string> words);

}  // namespace sengi::fsshell
