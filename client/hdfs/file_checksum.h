#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/result.h"
#include "client/types.h"

namespace sengi::client {

struct Session;

// Of the file's first `length` bytes, from the CRCs that the DataNodes store. Equal to what Apache's client computes.
Result<FileChecksum> ChecksumOfHdfsFile(std::shared_ptr<Session> session, std::string path, uint64_t length);

}  // namespace sengi::client
