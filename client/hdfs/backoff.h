#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

namespace sengi::client {

// Pauses that start short, because most waits are, and grow. Patience counts from the first pause.
class Backoff {
 public:
  explicit Backoff(std::chrono::milliseconds patience) : patience_(patience) {}

  // False, without a pause, once patience has run out.
  bool Wait() {
    const auto now = std::chrono::steady_clock::now();
    if (!deadline_) deadline_ = now + patience_;
    if (now >= *deadline_) return false;
    std::this_thread::sleep_until(std::min(now + pause_, *deadline_));
    pause_ = std::min(pause_ * 3 / 2, kLongestPause);
    return true;
  }

 private:
  static constexpr std::chrono::microseconds kLongestPause = std::chrono::milliseconds(250);

  std::chrono::milliseconds patience_;
  std::chrono::microseconds pause_{500};
  std::optional<std::chrono::steady_clock::time_point> deadline_;
};

}  // namespace sengi::client
