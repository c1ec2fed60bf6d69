#include "datanode/routine.h"

namespace sengi::datanode {

void Routine::Start(std::function<Rest()> step) {
  thread_ = std::jthread([this, step = std::move(step)](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const Rest rest = step();
      std::unique_lock lock(mutex_);
      woken_.wait_for(lock, stop, rest, [this] { return is_woken_; });
      is_woken_ = false;
    }
  });
}

void Routine::Wake() {
  {
    const std::lock_guard lock(mutex_);
    is_woken_ = true;
  }
  woken_.notify_one();
}

}  // namespace sengi::datanode
