#pragma once

#include <deque>

#include "pig-lite/execution/job.h"
#include "pig-lite/execution/records.h"
#include "pig-lite/execution/spill_file.h"
#include "pig-lite/planner/plan.h"

namespace sengi::pig {

// Keeps a node's rows in their order until what reads them is ready, in a file past the memory limit.
class BatchQueue {
 public:
  BatchQueue(const Node& source, Job& job) : layout_(source.schema, source.usage), file_(job.spilled_bytes) {}

  // Called on all threads at once.
  Result<> Add(const Batch& rows, Task& task);

  // The rest is for when nothing is being added. Each batch is taken once, on any thread.
  [[nodiscard]] size_t size() const { return entries_.size(); }
  [[nodiscard]] uint32_t PartOf(size_t index) const { return entries_[index]->part; }
  Result<Batch> Take(size_t index);

 private:
  struct Entry {
    uint32_t part;
    ByteBuffer records{};
    Extent spilled{};
  };

  RowLayout layout_;
  SpillFile file_;
  std::deque<std::shared_ptr<Entry>> entries_;
};

}  // namespace sengi::pig
