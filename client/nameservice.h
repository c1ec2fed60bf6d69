#pragma once

#include <string_view>
#include <vector>

#include "base/address.h"
#include "base/config.h"
#include "base/result.h"

namespace sengi::client {

// The NameNodes behind a URI's authority: those of a nameservice, in the configured order, or else the one it names.
Result<std::vector<HostPort>> NameNodesOf(const Config& config, std::string_view authority);

}  // namespace sengi::client
