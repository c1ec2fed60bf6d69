#pragma once

#include <cstdint>

namespace sengi::pig {

// Apache Pig's.
enum class ExitStatus : uint8_t {
  kSuccess = 0,
  kAllJobsFailed = 2,
  kSomeJobsFailed = 3,
  kIllegalArguments = 4,
  kInputOutput = 5,
  kPigError = 6,
  kBadOption = 7,
  kOther = 8,
  kInterrupted = 130,
};

}  // namespace sengi::pig
