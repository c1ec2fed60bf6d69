#pragma once

#include <vector>

#include "base/result.h"
#include "fsshell/copy/file_copier.h"
#include "fsshell/item.h"
#include "fsshell/shell.h"

namespace sengi::fsshell {

// Copies files and directories to `destination`, many files at once, with the errors and the outcome of a serial copy.
Result<> CopyTrees(Shell& shell, const std::vector<Item>& sources, const Item& destination, CopyOptions options);

}  // namespace sengi::fsshell
