#include "datanode/worker_pool.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "server/log.h"

namespace sengi::datanode {
namespace {

constexpr std::chrono::seconds kIdleLife{30};

}  // namespace

WorkerPool::~WorkerPool() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
    for (Worker& worker : workers_) worker.wake.notify_one();
  }
  for (Worker& worker : workers_) worker.thread.join();
  for (Worker& worker : retired_) worker.thread.join();
}

void WorkerPool::Submit(server::Callback task) {
  const std::lock_guard lock(mutex_);
  if (is_stopping_) return;
  tasks_.push_back(std::move(task));
  if (!idle_.empty()) {
    idle_.back()->wake.notify_one();
    idle_.pop_back();
    return;
  }
  if (workers_.size() >= most_threads_) return;
  for (; !retired_.empty(); retired_.pop_front()) retired_.front().thread.join();
  const auto worker = workers_.emplace(workers_.end());
  try {
    worker->thread = std::thread([this, worker] { Work(worker); });
  } catch (const std::system_error& problem) {
    workers_.erase(worker);
    server::LogWarning("Cannot start a thread, so work must wait for one: {}", problem.what());
  }
}

void WorkerPool::Work(std::list<Worker>::iterator self) {
  std::unique_lock lock(mutex_);
  while (!is_stopping_) {
    if (tasks_.empty()) {
      idle_.push_back(&*self);
      const bool timed_out = self->wake.wait_for(lock, kIdleLife) == std::cv_status::timeout;
      std::erase(idle_, &*self);
      if (timed_out && tasks_.empty() && !is_stopping_) return retired_.splice(retired_.end(), workers_, self);
      continue;
    }
    server::Callback task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    std::exchange(task, nullptr)();
    lock.lock();
  }
}

}  // namespace sengi::datanode
