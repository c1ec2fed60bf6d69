#pragma once

#include <functional>

#include "fuse/options.h"

namespace sengi::fuse {

// Checks the source, mounts it, calls `on_mounted`, and serves until it is unmounted or a signal asks it to end.
Result<> MountAndServe(const Options& options, const std::function<Result<>()>& on_mounted);

}  // namespace sengi::fuse
