#pragma once

#include <span>

#include "pig-lite/execution/records.h"

namespace sengi::pig {

// What sorting allocates for each record, its place in the list included.
inline constexpr size_t kSortBytesPerRecord = 40;

// A stable radix sort by key. It keeps its buffers from one call to the next.
class RecordSorter {
 public:
  void Sort(std::span<const char*> records);

 private:
  struct Entry {
    uint64_t word;  // Eight bytes of the key.
    const char* record;
  };
  // Entries whose keys agree before `depth`, where their words are from.
  struct Range {
    size_t first;
    size_t count;
    size_t depth;
  };

  void Refine(const Range& range);
  static void InsertionSort(std::span<Entry> entries);

  Vector<Entry> entries_;
  Vector<Entry> scratch_;
  Vector<Range> waiting_;
};

// The rows in the order of their keys within each stretch from one offset to the next, less `offsets[0]`.
struct SortedRows {
  Vector<uint32_t> rows;
  Vector<uint8_t> repeats;  // 1 where a key equals the one before it in its stretch.
};
SortedRows SortRows(const SortKey& key, std::span<const uint32_t> offsets);

}  // namespace sengi::pig
