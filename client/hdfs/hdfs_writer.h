#pragma once

#include <memory>
#include <string_view>

#include "base/result.h"
#include "client/streams.h"
#include "client/types.h"

namespace sengi::client {

struct Session;

Result<std::unique_ptr<FileWriter>> CreateHdfsFile(std::shared_ptr<Session> session, std::string_view path,
                                                   const CreateOptions& options);
Result<std::unique_ptr<FileWriter>> AppendToHdfsFile(std::shared_ptr<Session> session, std::string_view path,
                                                     const AppendOptions& options);

}  // namespace sengi::client
