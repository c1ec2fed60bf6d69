#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace sengi::namenode {

using Job = std::function<void()>;
// Runs a job on the NameNode's one thread, later. Any thread may call it.
using Poster = std::function<void(Job)>;

// A thread that runs jobs in order. Those not begun when it is destroyed are dropped.
class Worker {
 public:
  Worker() : thread_([this](const std::stop_token& stop) { Run(stop); }) {}

  void Submit(Job job) {
    {
      const std::scoped_lock lock(mutex_);
      jobs_.push_back(std::move(job));
    }
    changed_.notify_one();
  }

 private:
  void Run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [this] { return !jobs_.empty(); }) && !stop.stop_requested()) {
      Job job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
      job = nullptr;
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Job> jobs_;
  std::jthread thread_;
};

}  // namespace sengi::namenode
