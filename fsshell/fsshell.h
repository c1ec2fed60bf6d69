#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/config.h"
#include "client/uri.h"

namespace sengi::fsshell {

// Runs `hadoop fs ARGUMENTS...`, generic options included, and returns its exit status. It writes straight to
// descriptors 1 and 2, so flush your own buffers first. Relative paths start at `working_directory` if there is one.
int RunFileShell(Config config, std::span<const std::string> arguments,
                 std::optional<client::Uri> working_directory = std::nullopt);

}  // namespace sengi::fsshell
