#include "datanode/cluster/report_queue.h"

#include <utility>

namespace sengi::datanode {

template <class Add>
void ReportQueue::Update(Add add) {
  {
    const std::lock_guard lock(mutex_);
    if (is_collecting_) add();
    is_woken_ = true;
  }
  woken_.notify_one();
}

void ReportQueue::AddChanged(uint64_t id) {
  Update([&] { news_.changed.push_back(id); });
}

void ReportQueue::AddFrozen(const Frozen& frozen) {
  Update([&] { news_.frozen.push_back(frozen); });
}

void ReportQueue::AddFailedCopy(uint64_t id) {
  Update([&] { news_.failed_copies.push_back(id); });
}

void ReportQueue::Wake() {
  Update([] {});
}

void ReportQueue::SetCollecting(bool is_collecting) {
  const std::lock_guard lock(mutex_);
  is_collecting_ = is_collecting;
  news_ = {};
}

// The newest changes go first: a writer waits for its block's report, and must not queue behind a mass deletion.
ReportQueue::News ReportQueue::Take(Instant deadline, size_t most_changed) {
  std::unique_lock lock(mutex_);
  woken_.wait_until(lock, deadline, [this] { return is_woken_; });
  News taken = std::exchange(news_, {});
  is_woken_ = taken.changed.size() > most_changed;
  if (is_woken_) {
    news_.changed.swap(taken.changed);
    taken.changed.assign(news_.changed.end() - static_cast<ptrdiff_t>(most_changed), news_.changed.end());
    news_.changed.resize(news_.changed.size() - most_changed);
  }
  return taken;
}

}  // namespace sengi::datanode
