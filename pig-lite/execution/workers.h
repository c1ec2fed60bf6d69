#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "pig-lite/formats/loader.h"

namespace sengi::pig {

class Turns;

// One piece of a scan on its way through the operators.
class Task {
 public:
  Task(size_t worker, Warnings& warnings, Turns& turns, uint64_t sequence)
      : worker(worker), warnings(warnings), turns_(turns), sequence_(sequence) {}

  // Returns once every earlier piece has ended.
  void AwaitTurn();
  // Runs `action` after those of all earlier pieces, perhaps later and on another thread. It holds `size_bytes`.
  void InOrder(std::function<void()> action, size_t size_bytes);

  // The number of its piece.
  [[nodiscard]] uint64_t sequence() const { return sequence_; }

  const size_t worker;  // Below Workers::count(), and different for tasks that run at once.
  Warnings& warnings;
  uint32_t part = 0;  // The part file that its rows are bound for.

 private:
  friend class Workers;

  Turns& turns_;
  uint64_t sequence_;
  bool has_turn_ = false;
  std::vector<std::function<void()>> actions_;
  size_t held_bytes_ = 0;
};

// Runs scans on all cores, one scan at a time. The calling thread works too, and alone if there is only one piece.
class Workers {
 public:
  explicit Workers(size_t count) : warnings_(count) {}

  [[nodiscard]] size_t count() const { return warnings_.size(); }

  // Ends at the first error.
  Result<> Run(Scan& scan, const std::function<Result<>(const Batch&, Task&)>& consume);
  Result<> ForEach(size_t count, const std::function<Result<>(size_t index)>& body);

  [[nodiscard]] std::vector<Warning> AllWarnings() const;

 private:
  std::vector<Warnings> warnings_;
};

// A scan of `count` pieces.
std::unique_ptr<Scan> ScanOfCount(size_t count, std::function<Result<>(size_t index, const BatchSink& sink)> piece);

// Turns a failure to allocate into an error.
Result<> Guarded(const std::function<Result<>()>& body);

}  // namespace sengi::pig
