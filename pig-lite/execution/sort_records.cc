#include "pig-lite/execution/sort_records.h"

#include <algorithm>
#include <bit>

#include "pig-lite/execution/key_bytes.h"

namespace sengi::pig {
namespace {

constexpr size_t kMaxInsertionSorted = 16;
constexpr int kMaxRadixBits = 12;
constexpr size_t kPrefetchDistance = 24;

}  // namespace

void RecordSorter::InsertionSort(std::span<Entry> entries) {
  for (size_t i = 1; i < entries.size(); ++i) {
    const Entry moved = entries[i];
    size_t place = i;
    for (; place > 0; --place) {
      const Entry& before = entries[place - 1];
      if (before.word < moved.word || (before.word == moved.word && KeyOf(before.record) <= KeyOf(moved.record))) break;
      entries[place] = before;
    }
    entries[place] = moved;
  }
}

void RecordSorter::Refine(const Range& range) {
  const std::span<Entry> entries(&entries_[range.first], range.count);
  if (entries.size() <= kMaxInsertionSorted) return InsertionSort(entries);
  uint64_t least = UINT64_MAX;
  uint64_t most = 0;
  for (const Entry& entry : entries) {
    least = std::min(least, entry.word);
    most = std::max(most, entry.word);
  }
  if (least == most) {
    // No key starts another, so if one ends here all do.
    const size_t depth = range.depth + sizeof(uint64_t);
    if (KeyOf(entries[0].record).size() <= depth) return;
    for (Entry& entry : entries) entry.word = OrderedWordAt(KeyOf(entry.record), depth);
    waiting_.push_back({range.first, range.count, depth});
    return;
  }
  const int bits = std::min(static_cast<int>(std::bit_width(entries.size())), kMaxRadixBits);
  const int shift = std::max(0, static_cast<int>(std::bit_width(most - least)) - bits);
  const size_t buckets = ((most - least) >> shift) + 1;
  uint32_t places[size_t{1} << kMaxRadixBits];
  std::fill_n(places, buckets, 0);
  for (const Entry& entry : entries) ++places[(entry.word - least) >> shift];
  // Small buckets are left to one insertion sort of the stretch between large ones.
  const size_t waiting_before = waiting_.size();
  for (uint32_t bucket = 0, start = 0; bucket < buckets; ++bucket) {
    const uint32_t count = std::exchange(places[bucket], start);
    if (count > kMaxInsertionSorted) waiting_.push_back({range.first + start, count, range.depth});
    start += count;
  }
  for (const Entry& entry : entries) scratch_[places[(entry.word - least) >> shift]++] = entry;
  std::copy_n(scratch_.begin(), entries.size(), entries.begin());
  size_t start = 0;
  for (const Range& large : std::span(waiting_).subspan(waiting_before)) {
    InsertionSort(entries.subspan(start, large.first - range.first - start));
    start = large.first - range.first + large.count;
  }
  InsertionSort(entries.subspan(start));
}

void RecordSorter::Sort(std::span<const char*> records) {
  if (records.size() < 2) return;
  entries_.resize(records.size());
  scratch_.resize(records.size());
  for (size_t i = 0; i < records.size(); ++i) {
    if (i + kPrefetchDistance < records.size()) {
      __builtin_prefetch(records[i + kPrefetchDistance]);
      __builtin_prefetch(records[i + kPrefetchDistance] + 64);
      __builtin_prefetch(records[i + kPrefetchDistance] + 128);
    }
    entries_[i] = {OrderedWordAt(KeyOf(records[i]), 0), records[i]};
  }
  for (waiting_.push_back({0, records.size(), 0}); !waiting_.empty();) {
    const Range range = waiting_.back();
    waiting_.pop_back();
    Refine(range);
  }
  std::ranges::transform(entries_, records.begin(), &Entry::record);
}

SortedRows SortRows(const SortKey& key, std::span<const uint32_t> offsets) {
  const size_t count = offsets.back() - offsets.front();
  const Block bytes(key.BytesBound() + (count * (kRecordHeadBytes + sizeof(uint32_t))));
  Vector<const char*> records(count);
  char* next = bytes.data();
  for (uint32_t row = 0; row < count; ++row) {
    char* record = next;
    char* payload = key.Write(record + kRecordHeadBytes, row);
    next = StoreRaw(payload, row);
    WriteRecordHead(record, payload - record - kRecordHeadBytes, next - record);
    records[row] = record;
  }
  SortedRows sorted{Vector<uint32_t>(count), Vector<uint8_t>(count)};
  RecordSorter sorter;
  for (size_t stretch = 0; stretch + 1 < offsets.size(); ++stretch) {
    const size_t first = offsets[stretch] - offsets[0];
    const size_t end = offsets[stretch + 1] - offsets[0];
    sorter.Sort(std::span(records).subspan(first, end - first));
    for (size_t i = first; i < end; ++i) {
      sorted.rows[i] = LoadRaw<uint32_t>(PayloadOf(records[i]));
      sorted.repeats[i] = i > first && SameBytes(KeyOf(records[i]), KeyOf(records[i - 1])) ? 1 : 0;
    }
  }
  return sorted;
}

}  // namespace sengi::pig
