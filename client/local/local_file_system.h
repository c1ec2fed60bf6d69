#pragma once

#include <cstdint>
#include <memory>

#include "client/file_system.h"

namespace sengi::client {

// New files lose the bits of `umask` as well as those of the process's own.
std::shared_ptr<FileSystem> MakeLocalFileSystem(uint16_t umask);

}  // namespace sengi::client
