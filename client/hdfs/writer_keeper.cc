#include "client/hdfs/writer_keeper.h"

namespace sengi::client {

WriterKeeper::WriterKeeper(std::chrono::milliseconds period, std::function<void()> renew_lease)
    : period_(period), renew_lease_(std::move(renew_lease)) {}

WriterKeeper::~WriterKeeper() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  stop_.notify_all();
  if (lease_thread_.joinable()) {
    lease_thread_.join();
    pipeline_thread_.join();
  }
}

void WriterKeeper::Add(Writer& writer) {
  const std::scoped_lock lock(mutex_);
  writers_.insert(&writer);
  if (lease_thread_.joinable()) return;
  lease_thread_ = std::thread([this] { RenewLeases(); });
  pipeline_thread_ = std::thread([this] { KeepPipelines(); });
}

void WriterKeeper::Remove(Writer& writer) {
  const std::scoped_lock lock(mutex_);
  writers_.erase(&writer);
}

bool WriterKeeper::Rest(std::unique_lock<std::mutex>& lock) {
  return !stop_.wait_for(lock, period_, [this] { return is_stopping_; });
}

void WriterKeeper::RenewLeases() {
  for (std::unique_lock lock(mutex_); Rest(lock);) {
    if (writers_.empty()) continue;
    lock.unlock();
    renew_lease_();
    lock.lock();
  }
}

void WriterKeeper::KeepPipelines() {
  for (std::unique_lock lock(mutex_); Rest(lock);) {
    for (Writer* writer : writers_) writer->KeepAlive();
  }
}

}  // namespace sengi::client
