#pragma once

#include <algorithm>
#include <chrono>

#include "base/clock.h"

namespace sengi::namenode {

// How long the NameNode has been running, to the last tick. It stands still while the process is paused, so a pause
// expires no lease and declares no DataNode dead.
class Uptime {
 public:
  static constexpr std::chrono::milliseconds kTickInterval{100};

  explicit Uptime(const Clock& clock) : clock_(clock), last_tick_(clock.Now()) {}

  void Tick() {
    const Instant now = clock_.Now();
    elapsed_ += std::min<Instant::duration>(now - last_tick_, 5 * kTickInterval);
    last_tick_ = now;
  }

  [[nodiscard]] std::chrono::milliseconds Now() const {
    return std::chrono::duration_cast<std::chrono::milliseconds>(elapsed_);
  }

 private:
  const Clock& clock_;
  Instant last_tick_;
  Instant::duration elapsed_{};
};

}  // namespace sengi::namenode
