#pragma once

#include <span>
#include <vector>

#include "pig-lite/execution/workers.h"

namespace sengi::pig {

// Records arranged so that sorting each range, which fits in a core's cache, sorts them all.
struct KeyRanges {
  struct Range {
    size_t first;
    size_t count;
    bool is_sorted;  // Its keys are all the same.
  };

  Vector<const char*> records;
  std::vector<Range> ranges;
};

// The step of a sample sort, on all threads. Without `whole_keys` a frequent key gets several ranges.
Result<KeyRanges> SplitIntoKeyRanges(std::span<const std::span<char>> chunks, size_t count, bool whole_keys,
                                     Workers& workers);

}  // namespace sengi::pig
