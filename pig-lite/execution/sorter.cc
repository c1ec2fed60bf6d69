#include "pig-lite/execution/sorter.h"

#include <algorithm>

#include "pig-lite/data/memory_limit.h"
#include "pig-lite/execution/key_ranges.h"
#include "pig-lite/execution/sort_records.h"

namespace sengi::pig {

Sorter::Sorter(Job& job)
    : job_(job),
      locals_(std::make_shared<std::vector<Local>>(job.workers.count())),
      file_(std::make_shared<SpillFile>(job.spilled_bytes)) {}

Result<> Sorter::Add(size_t worker, std::string_view records, size_t count) {
  Local& local = (*locals_)[worker];
  if (local.chunks.empty() || local.chunks.back().size() + records.size() >= local.chunks.back().capacity()) {
    if (ShouldSpill(local.held_bytes, local.held_count * kSortBytesPerRecord, locals_->size())) {
      BOOST_OUTCOME_TRY(Spill(local));
    }
    // Just under a power of two, which with its padding fills whole huge pages.
    const size_t largest_bytes = std::min(size_t{8} << 20, MemoryLimitBytes() / 16 / locals_->size());
    const size_t wanted_bytes =
        std::bit_floor(std::clamp<size_t>(4 * local.held_bytes, 4096, largest_bytes)) - (2 * kPaddingBytes);
    local.chunks.emplace_back().Reserve(std::max(wanted_bytes, records.size()));
    local.held_bytes += local.chunks.back().capacity();
  }
  local.chunks.back().Append(records);
  local.held_count += count;
  local.total_count += count;
  return Ok();
}

Result<> Sorter::Spill(Local& local) {
  if (local.held_count == 0) return Ok();
  Vector<const char*> records;
  records.reserve(local.held_count);
  for (const ByteBuffer& chunk : local.chunks) ListRecords(chunk.view(), records);
  RecordSorter().Sort(records);
  BOOST_OUTCOME_TRY(WriteRun(records, *file_, local.runs.emplace_back()));
  local.chunks.clear();
  local.held_bytes = local.held_count = 0;
  return Ok();
}

size_t Sorter::count() const {
  size_t total = 0;
  for (const Local& local : *locals_) total += local.total_count;
  return total;
}

std::vector<std::span<char>> Sorter::Chunks() const {
  std::vector<std::span<char>> chunks;
  for (const Local& local : *locals_) {
    for (const ByteBuffer& chunk : local.chunks) chunks.emplace_back(chunk.data(), chunk.size());
  }
  return chunks;
}

Result<std::unique_ptr<Scan>> Sorter::Finish(bool whole_keys, SortedReader reader) {
  if (HasSpilled() || (!MayStayInMemory() && count() > kBatchRows)) {
    BOOST_OUTCOME_TRY(job_.workers.ForEach(locals_->size(), [&](size_t worker) { return Spill((*locals_)[worker]); }));
    std::vector<Run> runs;
    for (Local& local : *locals_) std::ranges::move(local.runs, std::back_inserter(runs));
    return MergeRuns(file_, std::move(runs), whole_keys, std::move(reader));
  }
  auto ranges = std::make_shared<KeyRanges>();
  BOOST_OUTCOME_TRY(*ranges, SplitIntoKeyRanges(Chunks(), count(), whole_keys, job_.workers));
  return ScanOfCount(ranges->ranges.size(),
                     [ranges, memory = memory(), reader = std::move(reader)](size_t index, const BatchSink& sink) {
                       const KeyRanges::Range& range = ranges->ranges[index];
                       const std::span<const char*> records(&ranges->records[range.first], range.count);
                       if (!range.is_sorted) RecordSorter().Sort(records);
                       return reader(records, memory, sink);
                     });
}

}  // namespace sengi::pig
