#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/result.h"

namespace sengi::fsshell {

// Asks until the answer is true or an error: often at first, then twice a second.
template <class Question>
Result<> PollUntil(Question is_done) {
  constexpr std::chrono::milliseconds kLongestPause(500);
  for (std::chrono::milliseconds pause(2);; pause = std::min(pause + pause / 2, kLongestPause)) {
    BOOST_OUTCOME_TRY(const bool done, is_done());
    if (done) return Ok();
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace sengi::fsshell
