// Stands before an ORDER with a LIMIT, nested or not. Each thread keeps a heap of the best keys of each group, and
// drops the rows that are worse than all of them. The few rows that pass are then sorted as usual.

#include <algorithm>

#include "pig-lite/data/memory_limit.h"
#include "pig-lite/execution/key_table.h"
#include "pig-lite/execution/operator.h"

namespace sengi::pig {
namespace {

// The start of a sort key.
using Prefix = __uint128_t;

class TopFilterOperator : public Operator {
 public:
  explicit TopFilterOperator(OperatorContext context) : Operator(std::move(context)), locals_(job_.workers.count()) {}

  Result<> Consume(size_t /*input*/, const Batch& rows, Task& task) override {
    Local& local = locals_[task.worker];
    if (local.has_given_up) return emit_(rows, task);
    BOOST_OUTCOME_TRY(const std::vector<Column> group_keys, Evaluate(node_.keys[0], rows, task));
    BOOST_OUTCOME_TRY(std::vector<Column> sort_keys, Evaluate(node_.keys[1], rows, task));
    const Vector<char*> heaps = FindHeaps(local, group_keys, rows.size);
    ByteBuffer keys;
    WriteRecords(SortKey(std::move(sort_keys), {.descending = node_.descending, .utf16 = !group_keys.empty()}), {}, {},
                 rows.size, keys);
    Vector<uint32_t> kept;
    const char* record = keys.data();
    for (uint32_t row = 0; row < rows.size; ++row, record += SizeOf(record)) {
      if (Offer(heaps[row], KeyOf(record))) kept.push_back(row);
    }
    local.seen += rows.size;
    local.passed += kept.size();
    if (local.memory.text_bytes() + local.table.size_bytes() > MemoryLimitBytes() / 16 / locals_.size()) {
      local = {.has_given_up = local.passed > local.seen / 2};
    }
    return emit_(Take(WithoutUnused(rows, node_.usage), kept), task);
  }

 private:
  struct alignas(64) Local {
    KeyTable table{};
    Memory memory{};
    uint64_t seen = 0;
    uint64_t passed = 0;
    bool has_given_up = false;
  };

  // A heap has the worst key first, and starts out full of the worst that there can be.
  Vector<char*> FindHeaps(Local& local, std::span<const Column> columns, size_t rows) const {
    const HashedKeys batch = HashedKeys::OfValues(columns, columns.empty() ? 1 : rows);
    const size_t heap_bytes = node_.count * sizeof(Prefix);
    Vector<char*> heaps(batch.keys.size());
    local.table.FindOrAdd(batch, heaps.data(), [&](size_t i) {
      const std::string_view key = batch.keys[i];
      char* record = local.memory.AllocateText(kRecordHeadBytes + key.size() + heap_bytes);
      WriteRecordHead(record, key.size(), 0);
      std::memset(std::ranges::copy(key, record + kRecordHeadBytes).out, 0xFF, heap_bytes);
      return record;
    });
    for (size_t i = 0; i < heaps.size(); ++i) heaps[i] += kRecordHeadBytes + batch.keys[i].size();
    if (columns.empty()) heaps.assign(rows, static_cast<char*>(heaps[0]));
    return heaps;
  }

  // Whether the row may be among the best.
  [[nodiscard]] bool Offer(char* heap, std::string_view key) const {
    const Prefix prefix = (Prefix{OrderedWordAt(key, 0)} << 64) | OrderedWordAt(key, sizeof(uint64_t));
    const auto at = [heap](size_t place) { return LoadRaw<Prefix>(heap + (place * sizeof(Prefix))); };
    if (prefix >= at(0)) [[likely]] {
      return prefix == at(0) && key.size() >= sizeof(Prefix);
    }
    size_t place = 0;
    for (size_t child = 1; child < node_.count; place = std::exchange(child, (2 * child) + 1)) {
      child += child + 1 < node_.count && at(child + 1) > at(child) ? 1 : 0;
      if (at(child) <= prefix) break;
      StoreRaw(heap + (place * sizeof(Prefix)), at(child));
    }
    StoreRaw(heap + (place * sizeof(Prefix)), prefix);
    return true;
  }

  std::vector<Local> locals_;
};

}  // namespace

OperatorPtr MakeTopFilter(OperatorContext context) { return std::make_unique<TopFilterOperator>(std::move(context)); }

}  // namespace sengi::pig
