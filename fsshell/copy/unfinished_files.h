#pragma once

#include <atomic>
#include <csignal>
#include <list>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <thread>

#include "base/result.h"
#include "client/context.h"

namespace sengi::fsshell {

// The files that a copy is writing. While this exists, a signal that would end the process deletes them first.
// One at a time in a process; safe from any thread.
class UnfinishedFiles {
 public:
  UnfinishedFiles();
  UnfinishedFiles(const UnfinishedFiles&) = delete;
  UnfinishedFiles& operator=(const UnfinishedFiles&) = delete;
  ~UnfinishedFiles();

  struct Entry {
    std::unique_ptr<client::FileWriter> writer;
    std::list<client::Location>::iterator location;
  };

  Result<Entry> Create(const client::Location& at, const client::CreateOptions& options);
  // Each entry goes to one of these two.
  void Keep(const Entry& entry);
  void Delete(const Entry& entry);

 private:
  static constexpr int kSignals[] = {SIGHUP, SIGINT, SIGTERM};

  void AwaitSignal();

  struct sigaction earlier_actions_[std::size(kSignals)]{};
  // Shared by whoever changes the list. The clean-up takes it for good, so it misses no file that is being created.
  std::shared_mutex gate_;
  std::atomic<bool> is_dying_ = false;
  std::mutex mutex_;
  std::list<client::Location> files_;
  std::thread watcher_;
};

}  // namespace sengi::fsshell
