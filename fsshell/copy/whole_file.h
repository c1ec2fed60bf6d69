#pragma once

#include <functional>
#include <string_view>

#include "base/result.h"
#include "client/streams.h"
#include "client/types.h"
#include "fsshell/copy/unfinished_files.h"
#include "fsshell/item.h"

namespace sengi::fsshell {

// Hadoop's mark of a copy in progress, which jobs that read a directory know to skip.
inline constexpr std::string_view kCopyingSuffix = "._COPYING_";

struct WholeFileOptions {
  client::CreateOptions create;
  bool may_replace = false;
  // Writes a new file under its own name, where readers see it grow.
  bool is_direct = false;
  // Says whether a file that has the temporary name is somebody's data, not the remains of a copy that was killed.
  std::function<bool()> is_temporary_name_taken;
};

// Whether it is such as /dev/null or /dev/stdout, which a rename would replace.
bool IsDeviceOrPipe(const Item& target);

// Has `fill` write a file, which appears at `target` only when it is whole. Until then an old file stays, and after a
// failure or a signal nothing new is left. A local device or pipe is written as it is.
Result<> WriteWholeFile(UnfinishedFiles& unfinished, const Item& target, const WholeFileOptions& options,
                        const std::function<Result<>(client::FileWriter&)>& fill);

}  // namespace sengi::fsshell
