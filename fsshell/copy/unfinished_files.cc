#include "fsshell/copy/unfinished_files.h"

#include <semaphore.h>
#include <unistd.h>

#include <tuple>

namespace sengi::fsshell {
namespace {

// A cluster that does not answer must not keep the process alive.
constexpr unsigned kCleanUpSeconds = 5;

sem_t wake_watcher;
std::atomic<int> caught_signal = 0;

void OnSignal(int number) {
  caught_signal = number;
  sem_post(&wake_watcher);
}

}  // namespace

UnfinishedFiles::UnfinishedFiles() {
  sem_init(&wake_watcher, 0, 0);
  struct sigaction action{};
  action.sa_handler = OnSignal;
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (size_t i = 0; i < std::size(kSignals); ++i) {
    sigaction(kSignals[i], nullptr, &earlier_actions_[i]);
    if (earlier_actions_[i].sa_handler == SIG_DFL) sigaction(kSignals[i], &action, nullptr);
  }
  watcher_ = std::thread([this] { AwaitSignal(); });
}

UnfinishedFiles::~UnfinishedFiles() {
  for (size_t i = 0; i < std::size(kSignals); ++i) sigaction(kSignals[i], &earlier_actions_[i], nullptr);
  sem_post(&wake_watcher);
  watcher_.join();
  sem_destroy(&wake_watcher);
}

void UnfinishedFiles::AwaitSignal() {
  while (sem_wait(&wake_watcher) != 0) {
  }
  if (caught_signal == 0) return;
  alarm(kCleanUpSeconds);
  is_dying_ = true;
  gate_.lock();
  for (const client::Location& file : files_) std::ignore = file.file_system->Delete(file.path, false);
  raise(caught_signal);
}

Result<UnfinishedFiles::Entry> UnfinishedFiles::Create(const client::Location& at,
                                                       const client::CreateOptions& options) {
  // The gate prefers readers, so a stream of them could keep the clean-up out.
  while (is_dying_) pause();
  const std::shared_lock gate(gate_);
  BOOST_OUTCOME_TRY(auto writer, at.file_system->Create(at.path, options));
  const std::lock_guard lock(mutex_);
  return Entry{std::move(writer), files_.insert(files_.end(), at)};
}

void UnfinishedFiles::Keep(const Entry& entry) {
  const std::shared_lock gate(gate_);
  const std::lock_guard lock(mutex_);
  files_.erase(entry.location);
}

void UnfinishedFiles::Delete(const Entry& entry) {
  entry.writer->Abort();
  std::ignore = entry.location->file_system->Delete(entry.location->path, false);
  Keep(entry);
}

}  // namespace sengi::fsshell
