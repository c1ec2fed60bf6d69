#pragma once

#include <memory>
#include <string>

#include "client/file_system.h"
#include "fuse/options.h"

// The calls that need a file's lease. Each first takes back a lease that an earlier failure left with this client,
// which would otherwise be renewed for as long as the mount writes anything.
namespace sengi::fuse {

Result<std::unique_ptr<client::FileWriter>> TakeLease(client::FileSystem& client, const std::string& path,
                                                      const client::AppendOptions& options, Seconds deadline);

// Returns when the file has that length and is closed.
Result<> Shorten(client::FileSystem& client, const std::string& path, uint64_t length, Seconds deadline);

// Never disturbs another client's writer.
Result<> FreeOwnLease(client::FileSystem& client, const std::string& path, Seconds deadline);

}  // namespace sengi::fuse
