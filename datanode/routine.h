#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace sengi::datanode {

// A thread that calls one function again and again. The function returns how long to rest.
class Routine {
 public:
  using Rest = std::chrono::steady_clock::duration;

  // The destructor waits for the step that is under way.
  void Start(std::function<Rest()> step);

  // Cuts the present or the next rest short. From any thread.
  void Wake();

 private:
  std::mutex mutex_;
  std::condition_variable_any woken_;
  bool is_woken_ = false;
  std::jthread thread_;
};

}  // namespace sengi::datanode
