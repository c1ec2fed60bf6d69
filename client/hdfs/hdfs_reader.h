#pragma once

#include <memory>
#include <string>

#include "base/result.h"
#include "client/streams.h"
#include "client/types.h"

namespace sengi::client {

struct Session;

Result<std::unique_ptr<FileReader>> OpenHdfsFile(std::shared_ptr<Session> session, std::string path,
                                                 const OpenOptions& options);

}  // namespace sengi::client
