#include "web/monitoring/monitor.h"

#include <algorithm>
#include <utility>

namespace sengi::web {
namespace {

constexpr size_t kMostSamples = 200;
constexpr std::chrono::seconds kLongestWait{5};

}  // namespace

Monitor::Monitor(Role role, server::EventLoop& loop, std::function<server::Status()> status)
    : role_(role), status_(std::move(status)), loop_(&loop) {}

void Monitor::Detach() {
  const std::scoped_lock lock(mutex_);
  loop_ = nullptr;
  answered_.notify_all();
}

Result<server::Status> Monitor::Current() {
  std::unique_lock lock(mutex_);
  if (loop_ != nullptr && !std::exchange(is_asking_, true)) {
    loop_->Post([self = shared_from_this()] {
      const std::scoped_lock answering(self->mutex_);
      self->latest_ = self->status_();
      self->is_asking_ = false;
      ++self->answers_;
      self->answered_.notify_all();
    });
  }
  const uint64_t before = answers_;
  answered_.wait_for(lock, kLongestWait, [&] { return answers_ > before || loop_ == nullptr; });
  if (answers_ == before) return Error{Errc::kTimedOut, "The daemon is stopping, or does not answer"};
  return latest_;
}

void Monitor::TakeSample() {
  const server::Status status = status_();
  const Instant now = SystemClock().Now();
  const double seconds = std::chrono::duration<double>(now - std::exchange(sampled_at_, now)).count();
  // A count that fell belongs to a daemon that was restarted.
  const auto rate = [seconds](uint64_t& count, uint64_t next) {
    return static_cast<double>(next - std::min(next, std::exchange(count, next))) / seconds;
  };
  Sample sample{.epoch_millis = SystemClock().EpochMillis(),
                .calls = rate(calls_, status.Sum("calls_total")),
                .used_bytes = status.Sum("used_bytes")};
  for (const server::DataNodeStatus& node : status.datanodes) {
    if (!node.is_live) continue;
    // What a DataNode moved before it was first seen is not this interval's.
    Moved& moved = moved_by_node_.try_emplace({node.ip, node.transfer_port}, Moved{node.read_bytes, node.written_bytes})
                       .first->second;
    sample.read_bytes += rate(moved.read_bytes, node.read_bytes);
    sample.written_bytes += rate(moved.written_bytes, node.written_bytes);
  }
  const std::scoped_lock lock(mutex_);
  if (samples_.size() == kMostSamples) samples_.pop_front();
  samples_.push_back(sample);
}

std::vector<Sample> Monitor::History() const {
  const std::scoped_lock lock(mutex_);
  return {samples_.begin(), samples_.end()};
}

}  // namespace sengi::web
