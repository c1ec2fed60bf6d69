#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "base/clock.h"
#include "datanode/store/replica.h"

namespace sengi::datanode {

// What the NameNode has yet to be told in this session. It holds blocks' ids and not their states, which are looked up
// as a report is sent: so no report can state something older than an earlier one did. For any thread.
class ReportQueue {
 public:
  struct Frozen {
    uint64_t id = 0;
    uint64_t recovery_stamp = 0;
    std::optional<Replica> replica;
  };
  struct News {
    std::vector<uint64_t> changed;
    std::vector<Frozen> frozen;
    std::vector<uint64_t> failed_copies;

    [[nodiscard]] bool empty() const { return changed.empty() && frozen.empty() && failed_copies.empty(); }
  };

  void AddChanged(uint64_t id);
  void AddFrozen(const Frozen& frozen);
  void AddFailedCopy(uint64_t id);
  // Makes Take() return, news or not.
  void Wake();
  // Between sessions nothing is kept, because the next one reports everything.
  void SetCollecting(bool is_collecting);

  News Take(Instant deadline, size_t most_changed);

 private:
  template <class Add>
  void Update(Add add);

  std::mutex mutex_;
  std::condition_variable woken_;
  bool is_woken_ = false;
  bool is_collecting_ = false;
  News news_;
};

}  // namespace sengi::datanode
