#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace sengi::fsshell {

// Runs work on other threads, and each piece's sequel on the owner's thread in the order of submission. So many calls
// are in flight while the output stays that of a serial run. Only the owner's thread may call it.
class OrderedWork {
 public:
  using Step = std::function<void()>;

  // Threads start as they are needed.
  explicit OrderedWork(size_t most_threads) : most_threads_(most_threads) {}
  OrderedWork(const OrderedWork&) = delete;
  OrderedWork& operator=(const OrderedWork&) = delete;
  // Drops the work that has not begun, and all sequels.
  ~OrderedWork();

  // Either step may be empty. When much is waiting, this first runs the oldest sequels.
  void Submit(Step work, Step sequel);
  // Runs the oldest sequel, once its work has ended. False if there is none, and inside a sequel.
  bool FinishOne();
  void FinishAll();

  void set_most_threads(size_t count) { most_threads_ = count; }

 private:
  struct Piece {
    Step work;
    Step sequel;
    bool is_done = false;
  };

  void Serve();

  size_t most_threads_;
  bool is_in_sequel_ = false;
  std::deque<Piece> pieces_;  // Only the owner adds and removes; the others hold pointers.
  std::vector<std::thread> threads_;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable awaited_is_done_;
  std::deque<Piece*> waiting_;
  const Piece* awaited_ = nullptr;
  size_t idle_threads_ = 0;
  bool is_ending_ = false;
};

}  // namespace sengi::fsshell
