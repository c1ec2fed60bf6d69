#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "server/event_loop.h"

namespace sengi::datanode {

// Runs tasks that may block, in order of arrival. Threads start on demand and end when idle. For any thread.
class WorkerPool {
 public:
  explicit WorkerPool(size_t most_threads) : most_threads_(most_threads) {}
  // Drops the tasks that have not begun and waits for the others.
  ~WorkerPool();

  void Submit(server::Callback task);

 private:
  struct Worker {
    std::thread thread;
    std::condition_variable wake;
  };

  void Work(std::list<Worker>::iterator self);

  const size_t most_threads_;
  std::mutex mutex_;
  std::deque<server::Callback> tasks_;
  std::list<Worker> workers_;
  std::list<Worker> retired_;
  std::vector<Worker*> idle_;  // The last one has the warmest cache, and the first can time out.
  bool is_stopping_ = false;
};

}  // namespace sengi::datanode
