#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/result.h"
#include "server/event_loop.h"
#include "server/status.h"

namespace sengi::web {

enum class Role : uint8_t { kNameNode, kDataNode };

// The cluster's activity over one interval. Rates are per second.
struct Sample {
  int64_t epoch_millis = 0;
  double calls = 0;
  double read_bytes = 0;
  double written_bytes = 0;
  uint64_t used_bytes = 0;
};

// Takes a daemon's status on its loop, for the threads that serve requests, and keeps ten minutes of samples.
class Monitor : public std::enable_shared_from_this<Monitor> {
 public:
  static constexpr std::chrono::seconds kSampleInterval{3};

  Monitor(Role role, server::EventLoop& loop, std::function<server::Status()> status);

  // These two are for the loop's thread. After Detach the loop and the daemon may go.
  void TakeSample();
  void Detach();

  // The rest are for other threads. Current fails if the loop does not answer.
  Result<server::Status> Current();
  [[nodiscard]] std::vector<Sample> History() const;
  [[nodiscard]] Role role() const { return role_; }
  [[nodiscard]] int64_t started_epoch_millis() const { return started_epoch_millis_; }

 private:
  struct Moved {
    uint64_t read_bytes;
    uint64_t written_bytes;
  };

  const Role role_;
  const std::function<server::Status()> status_;
  const int64_t started_epoch_millis_ = SystemClock().EpochMillis();

  Instant sampled_at_ = SystemClock().Now();
  uint64_t calls_ = 0;
  std::map<std::pair<std::string, uint16_t>, Moved> moved_by_node_;

  mutable std::mutex mutex_;
  std::condition_variable answered_;
  server::EventLoop* loop_;
  bool is_asking_ = false;  // Callers share one question, so that many cost the loop no more than one.
  uint64_t answers_ = 0;
  server::Status latest_;
  std::deque<Sample> samples_;
};

}  // namespace sengi::web
