#include "pig-lite/execution/workers.h"

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "pig-lite/data/memory_limit.h"
#include "pig-lite/data/paged_memory.h"

namespace sengi::pig {

using Actions = std::vector<std::function<void()>>;

// Runs the actions of pieces in the pieces' order. A piece that ends early leaves its actions to the one that it
// follows.
class Turns {
 public:
  void Await(uint64_t sequence) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return next_ == sequence; });
  }

  void End(uint64_t sequence, Actions actions, size_t size_bytes) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock,
                  [&] { return next_ == sequence || size_bytes == 0 || left_bytes_ + size_bytes < MaxHeldBytes(); });
    left_.emplace(sequence, std::pair(std::move(actions), size_bytes));
    left_bytes_ += size_bytes;
    if (sequence != next_) return;
    for (; !left_.empty() && left_.begin()->first == next_; changed_.notify_all()) {
      auto [due, due_bytes] = std::move(left_.extract(left_.begin()).mapped());
      lock.unlock();
      WatchPagedMemory();
      for (std::function<void()>& action : due) std::exchange(action, nullptr)();
      lock.lock();
      left_bytes_ -= due_bytes;
      ++next_;
    }
  }

  static size_t MaxHeldBytes() { return std::min(MemoryLimitBytes() / 64, size_t{32} << 20); }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t next_ = 0;
  std::map<uint64_t, std::pair<Actions, size_t>> left_;
  size_t left_bytes_ = 0;
};

namespace {

class CountedScan : public Scan {
 public:
  using Body = std::function<Result<>(size_t, const BatchSink&)>;

  CountedScan(size_t count, Body body) : count_(count), body_(std::make_shared<Body>(std::move(body))) {}

  Result<Piece> Next() override {
    if (next_ == count_) return Piece();
    return
        [body = body_, index = next_++](const BatchSink& sink, Warnings& /*warnings*/) { return (*body)(index, sink); };
  }

 private:
  size_t count_;
  std::shared_ptr<Body> body_;
  size_t next_ = 0;
};

// Hands a scan's pieces to the threads, and keeps the error of the earliest piece that failed.
class Dealer {
 public:
  explicit Dealer(Scan& scan) : scan_(scan) {}

  bool HasSeveralPieces() { return Fetch() && Fetch(); }

  std::pair<Piece, uint64_t> Take() {
    const std::lock_guard lock(mutex_);
    if (ready_.empty() && !Fetch()) return {};
    Piece piece = std::move(ready_.front());
    ready_.pop_front();
    return {std::move(piece), sequence_++};
  }

  void Stop(uint64_t sequence, const Error& error) {
    const std::lock_guard lock(mutex_);
    ready_.clear();
    Note(sequence, error);
  }

  [[nodiscard]] const Result<>& outcome() const { return outcome_; }

 private:
  bool Fetch() {
    if (has_ended_) return false;
    const Result<> fetched = Guarded([&]() -> Result<> {
      BOOST_OUTCOME_TRY(Piece piece, scan_.Next());
      has_ended_ = !piece;
      if (piece) ready_.push_back(std::move(piece));
      return Ok();
    });
    if (!fetched) Note(sequence_ + ready_.size(), fetched.error());
    return !has_ended_;
  }

  void Note(uint64_t sequence, const Error& error) {
    has_ended_ = true;
    if (sequence >= failed_sequence_) return;
    failed_sequence_ = sequence;
    outcome_ = error;
  }

  Scan& scan_;
  std::mutex mutex_;
  std::deque<Piece> ready_;
  uint64_t sequence_ = 0;
  bool has_ended_ = false;
  uint64_t failed_sequence_ = UINT64_MAX;
  Result<> outcome_ = Ok();
};

}  // namespace

void Task::AwaitTurn() {
  if (!std::exchange(has_turn_, true)) turns_.Await(sequence_);
  for (const std::function<void()>& action : std::exchange(actions_, {})) action();
  held_bytes_ = 0;
}

void Task::InOrder(std::function<void()> action, size_t size_bytes) {
  actions_.push_back(std::move(action));
  held_bytes_ += size_bytes;
  if (has_turn_ || held_bytes_ > Turns::MaxHeldBytes()) AwaitTurn();
}

Result<> Workers::Run(Scan& scan, const std::function<Result<>(const Batch&, Task&)>& consume) {
  Dealer dealer(scan);
  Turns turns;
  const auto work = [&](size_t worker) {
    while (true) {
      const auto [piece, sequence] = dealer.Take();
      if (!piece) return;
      WatchPagedMemory();
      Task task(worker, warnings_[worker], turns, sequence);
      const BatchSink sink = [&](const Batch& rows) { return consume(rows, task); };
      const Result<> done = Guarded([&] { return piece(sink, task.warnings); });
      task.warnings.ClearOrigin();
      if (!done) dealer.Stop(sequence, done.error());
      turns.End(sequence, std::move(task.actions_), task.held_bytes_);
    }
  };
  std::vector<std::jthread> threads;
  if (dealer.HasSeveralPieces()) {
    for (size_t worker = 1; worker < count(); ++worker) threads.emplace_back(work, worker);
  }
  work(0);
  threads.clear();
  return dealer.outcome();
}

Result<> Workers::ForEach(size_t count, const std::function<Result<>(size_t)>& body) {
  CountedScan scan(count, [&](size_t index, const BatchSink& /*sink*/) { return body(index); });
  return Run(scan, {});
}

std::vector<Warning> Workers::AllWarnings() const {
  Warnings all;
  for (const Warnings& some : warnings_) all.Merge(some);
  return all.All();
}

std::unique_ptr<Scan> ScanOfCount(size_t count, std::function<Result<>(size_t, const BatchSink&)> piece) {
  return std::make_unique<CountedScan>(count, std::move(piece));
}

Result<> Guarded(const std::function<Result<>()>& body) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return Fail(Errc::kIo, "Out of memory, or of space in {} (sengi.pig.spill.dir), or a row takes more than 4 GiB",
                SpillFolder().native());
  }
}

}  // namespace sengi::pig
