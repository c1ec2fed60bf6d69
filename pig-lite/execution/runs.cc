#include "pig-lite/execution/runs.h"

#include <algorithm>

#include "pig-lite/data/memory_limit.h"
#include "pig-lite/execution/key_bytes.h"

namespace sengi::pig {
namespace {

constexpr size_t kPieceBytes = 256 << 10;
constexpr size_t kMaxMergedRuns = 128;

// The blocks of the runs that are merged at once take an eighth of the memory.
size_t BlockBytes() { return std::min(MemoryLimitBytes() / 8 / kMaxMergedRuns, size_t{512} << 10); }

class Merger {
 public:
  Merger(std::shared_ptr<SpillFile> file, std::span<Run> runs) : file_(std::move(file)) {
    for (Run& run : runs) cursors_.push_back({std::move(run)});
  }

  Result<> Start() {
    for (Cursor& cursor : cursors_) {
      BOOST_OUTCOME_TRY(Advance(cursor));
      if (cursor.record != nullptr) heap_.push_back(&cursor);
    }
    std::ranges::sort(heap_, IsBefore);
    return Ok();
  }

  // Appends about `wanted_bytes` of records, or nothing at the end.
  Result<> Take(size_t wanted_bytes, bool whole_keys, ByteBuffer& out) {
    out.Reserve(wanted_bytes + (wanted_bytes / 8));
    for (size_t last = 0; !heap_.empty();) {
      const char* record = heap_[0]->record;
      if (out.size() >= wanted_bytes && (!whole_keys || !SameBytes(KeyOf(record), KeyOf(out.data() + last)))) break;
      last = out.size();
      out.Append({record, SizeOf(record)});
      BOOST_OUTCOME_TRY(Advance(*heap_[0]));
      if (heap_[0]->record == nullptr) {
        heap_[0] = heap_.back();
        heap_.pop_back();
      }
      SiftDown();
    }
    return Ok();
  }

 private:
  struct Cursor {
    Run run;
    size_t next_block = 0;
    ByteBuffer block{};
    const char* record = nullptr;
    uint64_t word = 0;  // The start of its key.
  };

  static bool IsBefore(const Cursor* a, const Cursor* b) {
    return a->word != b->word ? a->word < b->word : KeyOf(a->record) < KeyOf(b->record);
  }

  Result<> Advance(Cursor& cursor) const {
    if (cursor.record != nullptr) cursor.record += SizeOf(cursor.record);
    if (cursor.record == nullptr || cursor.record == cursor.block.view().end()) {
      cursor.record = nullptr;
      cursor.block = {};
      if (cursor.next_block == cursor.run.size()) return Ok();
      BOOST_OUTCOME_TRY(file_->Read(cursor.run[cursor.next_block++], cursor.block));
      cursor.record = cursor.block.data();
    }
    cursor.word = OrderedWordAt(KeyOf(cursor.record), 0);
    return Ok();
  }

  void SiftDown() {
    for (size_t parent = 0, child = 1; child < heap_.size(); parent = std::exchange(child, (2 * child) + 1)) {
      child += child + 1 < heap_.size() && IsBefore(heap_[child + 1], heap_[child]) ? 1 : 0;
      if (!IsBefore(heap_[child], heap_[parent])) return;
      std::swap(heap_[child], heap_[parent]);
    }
  }

  std::shared_ptr<SpillFile> file_;
  std::vector<Cursor> cursors_;
  std::vector<Cursor*> heap_;
};

class MergedScan : public Scan {
 public:
  MergedScan(Merger merger, bool whole_keys, SortedReader reader)
      : merger_(std::move(merger)),
        whole_keys_(whole_keys),
        reader_(std::make_shared<SortedReader>(std::move(reader))) {}

  Result<Piece> Next() override {
    auto bytes = std::make_shared<ByteBuffer>();
    BOOST_OUTCOME_TRY(merger_.Take(kPieceBytes, whole_keys_, *bytes));
    if (bytes->size() == 0) return Piece();
    return [bytes, reader = reader_](const BatchSink& sink, Warnings& /*warnings*/) {
      Vector<const char*> records;
      ListRecords(bytes->view(), records);
      return (*reader)(records, bytes, sink);
    };
  }

 private:
  Merger merger_;
  bool whole_keys_;
  std::shared_ptr<SortedReader> reader_;
};

Result<> AppendBlock(ByteBuffer& block, SpillFile& file, Run& run) {
  if (block.size() == 0) return Ok();
  BOOST_OUTCOME_TRY(const Extent extent, file.Append(block.view()));
  run.push_back(extent);
  block.Clear();
  return Ok();
}

}  // namespace

Result<> WriteRun(std::span<const char* const> records, SpillFile& file, Run& run) {
  ByteBuffer block;
  const size_t block_bytes = BlockBytes();
  for (size_t i = 0; i < records.size(); ++i) {
    __builtin_prefetch(records[std::min(i + 16, records.size() - 1)]);
    block.Append({records[i], SizeOf(records[i])});
    if (block.size() >= block_bytes) {
      BOOST_OUTCOME_TRY(AppendBlock(block, file, run));
    }
  }
  return AppendBlock(block, file, run);
}

Result<std::unique_ptr<Scan>> MergeRuns(const std::shared_ptr<SpillFile>& file, std::vector<Run> runs, bool whole_keys,
                                        SortedReader reader) {
  while (runs.size() > kMaxMergedRuns) {
    const size_t count = std::min(kMaxMergedRuns, runs.size() - kMaxMergedRuns + 1);
    Merger merger(file, std::span(runs).first(count));
    runs.erase(runs.begin(), runs.begin() + static_cast<ptrdiff_t>(count));
    BOOST_OUTCOME_TRY(merger.Start());
    Run& merged = runs.emplace_back();
    for (ByteBuffer block;;) {
      BOOST_OUTCOME_TRY(merger.Take(BlockBytes(), false, block));
      if (block.size() == 0) break;
      BOOST_OUTCOME_TRY(AppendBlock(block, *file, merged));
    }
  }
  Merger merger(file, runs);
  BOOST_OUTCOME_TRY(merger.Start());
  return std::make_unique<MergedScan>(std::move(merger), whole_keys, std::move(reader));
}

}  // namespace sengi::pig
