#pragma once

#include <chrono>
#include <cstdint>

namespace sengi {

using Instant = std::chrono::steady_clock::time_point;

// Passed in wherever time decides something, so that a test can expire a lease without sleeping.
class Clock {
 public:
  virtual ~Clock() = default;

  // For deadlines: it never jumps.
  [[nodiscard]] virtual Instant Now() const { return std::chrono::steady_clock::now(); }

  // For times that are stored or shown.
  [[nodiscard]] virtual int64_t EpochMillis() const {
    const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
    return std::chrono::duration_cast<std::chrono::milliseconds>(since_epoch).count();
  }
};

inline const Clock& SystemClock() {
  static const Clock clock;
  return clock;
}

}  // namespace sengi
