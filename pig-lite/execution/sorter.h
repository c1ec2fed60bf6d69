#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "pig-lite/execution/job.h"
#include "pig-lite/execution/records.h"
#include "pig-lite/execution/runs.h"

namespace sengi::pig {

// Sorts any number of records by key: in memory by ranges of keys, which the threads share out, and past the memory
// limit by merging sorted runs from a file.
class Sorter {
 public:
  explicit Sorter(Job& job);

  // Copies `count` records. Each worker may call it at once.
  Result<> Add(size_t worker, std::string_view records, size_t count);

  // The rest is for when nothing is being added.
  [[nodiscard]] size_t count() const;
  [[nodiscard]] bool HasSpilled() const { return !file_->empty(); }
  // The records that are in memory, and what keeps them there.
  [[nodiscard]] std::vector<std::span<char>> Chunks() const;
  [[nodiscard]] RecordMemory memory() const { return locals_; }

  // The scan's pieces pass the records to `reader` in order. With `whole_keys` no key is split between two calls.
  Result<std::unique_ptr<Scan>> Finish(bool whole_keys, SortedReader reader);

 private:
  struct alignas(64) Local {
    std::vector<ByteBuffer> chunks;
    size_t held_bytes = 0;
    size_t held_count = 0;
    size_t total_count = 0;
    std::vector<Run> runs;
  };

  Result<> Spill(Local& local);

  Job& job_;
  std::shared_ptr<std::vector<Local>> locals_;
  std::shared_ptr<SpillFile> file_;
};

}  // namespace sengi::pig
