#pragma once

#include "base/error.h"
#include "base/text.h"

namespace sengi::client {

// A full disk has no exception class or status of its own, so only a server's words tell it from other failures.
inline Error WithDiskFullCode(Error answer) {
  if (answer.code == Errc::kIo && AsciiLower(answer.detail).find("no space left on device") != std::string::npos) {
    answer.code = Errc::kDiskFull;
  }
  return answer;
}

}  // namespace sengi::client
