#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"
#include "client/types.h"

namespace sengi::client {

// What Hadoop's local file system reports, and splits work by.
inline constexpr uint64_t kLocalBlockBytes = uint64_t{32} << 20;

Result<FileStatus> StatLocalFile(std::string path, bool follow_link);
Result<ListingPage> ListLocalDirectory(const std::string& path, std::string_view start_after);

}  // namespace sengi::client
