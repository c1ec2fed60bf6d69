#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <thread>

namespace sengi::client {

// Keeps idle writers alive: their lease at the NameNode, and their pipelines. Each has a thread, started with the first
// writer, so that a NameNode that hangs costs no pipeline.
class WriterKeeper {
 public:
  class Writer {
   public:
    // Called from another thread, once in each period. It must not wait.
    virtual void KeepAlive() = 0;

   protected:
    ~Writer() = default;
  };

  WriterKeeper(std::chrono::milliseconds period, std::function<void()> renew_lease);
  // Waits for a renewal in progress.
  ~WriterKeeper();

  void Add(Writer& writer);
  // Once it returns, the writer is not called again.
  void Remove(Writer& writer);

 private:
  // False when it is time to stop.
  bool Rest(std::unique_lock<std::mutex>& lock);
  void RenewLeases();
  void KeepPipelines();

  const std::chrono::milliseconds period_;
  const std::function<void()> renew_lease_;
  std::mutex mutex_;
  std::condition_variable stop_;
  bool is_stopping_ = false;
  std::set<Writer*> writers_;
  std::thread lease_thread_;
  std::thread pipeline_thread_;
};

}  // namespace sengi::client
