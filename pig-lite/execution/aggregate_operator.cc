// GROUP with algebraic aggregates, and DISTINCT. Each thread aggregates by itself, and spills its partial states when
// memory runs short. The partitions are then merged in parallel.

#include <algorithm>

#include "pig-lite/data/column_builder.h"
#include "pig-lite/data/memory_limit.h"
#include "pig-lite/execution/batch_size.h"
#include "pig-lite/execution/group_states.h"
#include "pig-lite/execution/key_table.h"
#include "pig-lite/execution/operator.h"
#include "pig-lite/execution/shown_key.h"
#include "pig-lite/execution/sort_records.h"
#include "pig-lite/execution/spill_file.h"

namespace sengi::pig {
namespace {

constexpr size_t kPartitions = GroupStates::kPartitions;

template <class Real>
Column WithOneNan(const Column& column) {
  ColumnWriter<Real> out(column.type, column.size);
  std::transform(column.Values<Real>(), column.Values<Real>() + column.size, out.values(), CanonicalNan<Real>);
  return WithNulls(out.Finish(), column.nulls);
}

// Equal keys must have equal bytes.
void Canonicalize(Column& key) {
  if (key.type == Type::kFloat) key = WithOneNan<float>(key);
  if (key.type == Type::kDouble) key = WithOneNan<double>(key);
  std::ranges::for_each(key.children, Canonicalize);
}

void ListGroups(const GroupStates& states, size_t partition, Vector<char*>& records) {
  for (const std::span<char> chunk : states.Chunks(partition)) {
    for (char* record = chunk.data(); record != chunk.data() + chunk.size(); record += SizeOf(record))
      records.push_back(record);
  }
}

std::vector<std::span<char* const>> CutIntoBatches(std::span<char* const> records) {
  std::vector<std::span<char* const>> batches;
  for (; !records.empty(); records = records.subspan(batches.back().size()))
    batches.push_back(records.first(BatchLength(records)));
  return batches;
}

class AggregateOperator : public Operator {
 public:
  explicit AggregateOperator(OperatorContext context)
      : Operator(std::move(context)),
        aggregates_(node_.expressions),
        key_layout_(FieldsOf(node_.keys[0]), {}),
        inputs_(node_.keys[0]),
        file_(job_.spilled_bytes) {
    for (const ExpressionPtr& aggregate : node_.expressions) inputs_.push_back(aggregate->inner[0]);
    for (size_t worker = 0; worker < job_.workers.count(); ++worker) locals_.push_back({{aggregates_, true}});
  }

  Result<> Consume(size_t /*input*/, const Batch& rows, Task& task) override {
    BOOST_OUTCOME_TRY(std::vector<Column> columns, Evaluate(inputs_, rows, task));
    const std::span<Column> keys(columns.data(), node_.keys[0].size());
    std::ranges::for_each(keys, Canonicalize);
    Local& local = locals_[task.worker];
    local.states.Update(keys, std::span(columns).subspan(keys.size()), rows.size);
    return ShouldSpill(local.states.held_bytes(), 2 * local.states.table_bytes(), locals_.size()) ? Spill(local) : Ok();
  }

  Result<std::unique_ptr<Scan>> Finish() override {
    size_t partial_groups = 0;
    for (Local& local : locals_) {
      local.states.DropTable();
      partial_groups += local.states.size();
    }
    if (file_.empty() && partial_groups <= kMaxRowsInKeyOrder * locals_.size() && MayStayInMemory())
      return FinishSmall();
    if (!MayStayInMemory()) {
      BOOST_OUTCOME_TRY(job_.workers.ForEach(locals_.size(), [&](size_t i) { return Spill(locals_[i]); }));
    }
    return ScanOfCount(kPartitions,
                       [this](size_t partition, const BatchSink& sink) { return FinishPartition(partition, sink); });
  }

 private:
  struct alignas(64) Local {
    GroupStates states;
    std::vector<std::vector<Extent>> spilled = std::vector<std::vector<Extent>>(kPartitions);
  };

  Result<> Spill(Local& local) {
    ByteBuffer saved;
    for (size_t partition = 0; partition < kPartitions; ++partition) {
      saved.Clear();
      for (const std::span<char> chunk : local.states.Chunks(partition))
        aggregates_.Save({chunk.data(), chunk.size()}, saved);
      if (saved.size() == 0) continue;
      BOOST_OUTCOME_TRY(const Extent extent, file_.Append(saved.view()));
      local.spilled[partition].push_back(extent);
    }
    local.states = {aggregates_, true};
    return Ok();
  }

  // Of the keys whose hash gives `pass` out of `passes`.
  Result<std::shared_ptr<GroupStates>> MergePartition(size_t partition, size_t pass = 0, size_t passes = 1) const {
    auto merged = std::make_shared<GroupStates>(aggregates_, false);
    Vector<char*> records;
    const auto merge = [&] {
      if (passes > 1)
        std::erase_if(records, [&](const char* record) { return (HashBytes(KeyOf(record)) >> 40) % passes != pass; });
      if (file_.empty()) merged->Reserve(records.size());
      merged->Merge(records);
      records.clear();
    };
    for (const Local& local : locals_) ListGroups(local.states, partition, records);
    merge();
    for (const Local& local : locals_) {
      for (const Extent& extent : local.spilled[partition]) {
        ByteBuffer saved;
        BOOST_OUTCOME_TRY(file_.Read(extent, saved));
        aggregates_.Restore({saved.data(), saved.size()}, records);
        merge();
      }
    }
    merged->DropTable();
    return merged;
  }

  Result<> FinishPartition(size_t partition, const BatchSink& sink) const {
    uint64_t spilled_bytes = 0;
    for (const Local& local : locals_) {
      for (const Extent& extent : local.spilled[partition]) spilled_bytes += extent.size_bytes;
    }
    const size_t passes = 1 + (spilled_bytes / (MemoryLimitBytes() / 6 / locals_.size()));
    for (size_t pass = 0; pass < passes; ++pass) {
      BOOST_OUTCOME_TRY(const std::shared_ptr<GroupStates> merged, MergePartition(partition, pass, passes));
      Vector<char*> records;
      ListGroups(*merged, 0, records);
      for (const std::span<char* const> batch : CutIntoBatches(records)) {
        BOOST_OUTCOME_TRY(sink(Rows(batch, merged)));
      }
    }
    return Ok();
  }

  Result<std::unique_ptr<Scan>> FinishSmall() {
    struct Merged {
      std::vector<std::shared_ptr<GroupStates>> partitions;
      Vector<char*> records;
    };
    const auto merged = std::make_shared<Merged>();
    Vector<char*>& records = merged->records;
    if (std::ranges::all_of(std::span(locals_).subspan(1),
                            [](const Local& local) { return local.states.size() == 0; })) {
      for (size_t partition = 0; partition < kPartitions; ++partition)
        ListGroups(locals_[0].states, partition, records);
    } else {
      merged->partitions.resize(kPartitions);
      BOOST_OUTCOME_TRY(job_.workers.ForEach(kPartitions, [&](size_t partition) -> Result<> {
        BOOST_OUTCOME_TRY(merged->partitions[partition], MergePartition(partition));
        return Ok();
      }));
      for (const auto& partition : merged->partitions) ListGroups(*partition, 0, records);
    }
    if (records.size() <= kMaxRowsInKeyOrder && node_.keeps_key_order) SortByKey(records, merged);
    const std::vector<std::span<char* const>> batches = CutIntoBatches(records);
    return ScanOfCount(batches.size(), [this, merged, batches](size_t index, const BatchSink& sink) {
      return sink(Rows(batches[index], merged));
    });
  }

  void SortByKey(Vector<char*>& records, const RecordMemory& memory) const {
    std::vector<HashedKeys> encoded;
    Vector<std::string_view> keys;
    for (const std::span<char* const> batch : CutIntoBatches(records)) {
      encoded.push_back(
          HashedKeys::OfSortKey(SortKey(Keys(batch, memory).children, {.nulls_last = true}), batch.size()));
      keys.insert(keys.end(), encoded.back().keys.begin(), encoded.back().keys.end());
    }
    const uint32_t offsets[] = {0, static_cast<uint32_t>(records.size())};
    const SortedRows sorted =
        SortRows(SortKey({{.type = Type::kBytes, .size = keys.size(), .values = keys.data()}}, {}), offsets);
    const Vector<char*> unsorted = records;
    std::ranges::transform(sorted.rows, records.begin(), [&](uint32_t row) { return unsorted[row]; });
  }

  [[nodiscard]] Batch Keys(std::span<char* const> records, const RecordMemory& memory) const {
    Vector<const char*> cursors(records.size());
    std::ranges::transform(records, cursors.begin(), [](const char* record) { return record + kRecordHeadBytes; });
    return key_layout_.Read(cursors, memory);
  }

  [[nodiscard]] Batch Rows(std::span<char* const> records, const RecordMemory& memory) const {
    Batch rows = Keys(records, memory);
    if (rows.children.size() == 1) rows.children[0] = ShownKey(rows.children[0], node_.keys[0][0]->field);
    Vector<char*> states(records.size());
    std::ranges::transform(records, states.begin(), PayloadOf<char>);
    for (const auto& accumulator : aggregates_.accumulators()) rows.children.push_back(accumulator->Finish(states));
    return rows;
  }

  Aggregates aggregates_;
  RowLayout key_layout_;
  Expressions inputs_;  // The keys, then the value of each aggregate.
  std::vector<Local> locals_;
  SpillFile file_;
};

}  // namespace

OperatorPtr MakeAggregate(OperatorContext context) { return std::make_unique<AggregateOperator>(std::move(context)); }

}  // namespace sengi::pig
