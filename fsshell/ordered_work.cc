#include "fsshell/ordered_work.h"

namespace sengi::fsshell {
namespace {

constexpr size_t kMostPieces = 1024;

}  // namespace

OrderedWork::~OrderedWork() {
  {
    const std::lock_guard lock(mutex_);
    is_ending_ = true;
  }
  has_work_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void OrderedWork::Submit(Step work, Step sequel) {
  while (pieces_.size() >= kMostPieces && FinishOne()) {
  }
  const bool has_work = static_cast<bool>(work);
  pieces_.push_back({std::move(work), std::move(sequel), !has_work});
  if (!has_work) return;
  std::unique_lock lock(mutex_);
  waiting_.push_back(&pieces_.back());
  const bool needs_thread = waiting_.size() > idle_threads_ && threads_.size() < most_threads_;
  lock.unlock();
  if (needs_thread) threads_.emplace_back([this] { Serve(); });
  has_work_.notify_one();
}

bool OrderedWork::FinishOne() {
  if (pieces_.empty() || is_in_sequel_) return false;
  Piece& oldest = pieces_.front();
  std::unique_lock lock(mutex_);
  awaited_ = &oldest;
  awaited_is_done_.wait(lock, [&] { return oldest.is_done; });
  awaited_ = nullptr;
  lock.unlock();
  const Step sequel = std::move(oldest.sequel);
  pieces_.pop_front();
  is_in_sequel_ = true;
  if (sequel) sequel();
  is_in_sequel_ = false;
  return true;
}

void OrderedWork::FinishAll() {
  while (FinishOne()) {
  }
}

void OrderedWork::Serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    ++idle_threads_;
    has_work_.wait(lock, [&] { return is_ending_ || !waiting_.empty(); });
    --idle_threads_;
    if (is_ending_) return;
    Piece* piece = waiting_.front();
    waiting_.pop_front();
    lock.unlock();
    piece->work();
    lock.lock();
    piece->is_done = true;
    if (piece == awaited_) awaited_is_done_.notify_one();
  }
}

}  // namespace sengi::fsshell
