#pragma once

#include <cstdint>

#include "base/config.h"
#include "base/result.h"

namespace sengi::client {

// fs.permissions.umask-mode: octal, as in "022", or what stays allowed, as in "u=rwx,g=rx,o=".
Result<uint16_t> ConfiguredUmask(const Config& config);

}  // namespace sengi::client
