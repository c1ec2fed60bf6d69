// ORDER, and the GROUP that builds bags.

#include <algorithm>

#include "pig-lite/execution/batch_size.h"
#include "pig-lite/execution/key_bytes.h"
#include "pig-lite/execution/operator.h"
#include "pig-lite/execution/shown_key.h"
#include "pig-lite/execution/sorter.h"

namespace sengi::pig {
namespace {

class SortOperator : public Operator {
 public:
  explicit SortOperator(OperatorContext context)
      : Operator(std::move(context)), layout_(node_.schema, node_.usage), sorter_(job_) {}

  Result<> Consume(size_t /*input*/, const Batch& rows, Task& task) override {
    BOOST_OUTCOME_TRY(std::vector<Column> keys, Evaluate(node_.keys[0], rows, task));
    std::vector<Column> fields;
    layout_.Pick(rows, fields);
    ByteBuffer records;
    WriteRecords(SortKey(std::move(keys), {node_.descending}), {}, fields, rows.size, records);
    return sorter_.Add(task.worker, records.view(), rows.size);
  }

  Result<std::unique_ptr<Scan>> Finish() override {
    return sorter_.Finish(false,
                          [this](std::span<const char*> records, const RecordMemory& memory, const BatchSink& sink) {
                            return ReadInBatches(records, layout_, memory, sink);
                          });
  }

  [[nodiscard]] uint64_t RowCount() const override { return sorter_.count(); }

 private:
  RowLayout layout_;
  Sorter sorter_;
};

// A record's payload is the number of its input, its row, and then its key's values.
class GroupOperator : public Operator {
 public:
  explicit GroupOperator(OperatorContext context) : Operator(std::move(context)), sorter_(job_) {
    for (size_t input = 0; input < node_.inputs.size(); ++input) {
      layouts_.emplace_back(node_.inputs[input]->schema, node_.usage.Field(input + 1));
    }
  }

  Result<> Consume(size_t input, const Batch& rows, Task& task) override {
    BOOST_OUTCOME_TRY(const std::vector<Column> keys, Evaluate(node_.keys[input], rows, task));
    std::vector<Column> fields;
    layouts_[input].Pick(rows, fields);
    if (node_.usage.Field(0).is_used) fields.insert(fields.end(), keys.begin(), keys.end());
    // Nulls of different inputs stay apart.
    const auto number = static_cast<uint8_t>(input + 1);
    const SortKey key(keys, {.nulls_last = true, .null_mark = node_.inputs.size() > 1 ? number : uint8_t{0}});
    ByteBuffer records;
    WriteRecords(key, std::string(1, static_cast<char>(input)), fields, rows.size, records);
    return sorter_.Add(task.worker, records.view(), rows.size);
  }

  Result<std::unique_ptr<Scan>> Finish() override {
    return sorter_.Finish(
        true, [this](std::span<const char*> records, const RecordMemory& memory, const BatchSink& sink) -> Result<> {
          while (!records.empty()) {
            size_t count = BatchLength(records);
            while (count < records.size() && SameBytes(KeyOf(records[count - 1]), KeyOf(records[count]))) ++count;
            BOOST_OUTCOME_TRY(sink(ReadGroups(records.first(count), memory)));
            records = records.subspan(count);
          }
          return Ok();
        });
  }

 private:
  struct Side {
    Vector<const char*> cursors;
    Vector<uint32_t> offsets{0};
  };

  [[nodiscard]] Batch ReadGroups(std::span<const char*> records, const RecordMemory& memory) const {
    std::vector<Side> sides(layouts_.size());
    if (sides.size() == 1) sides[0].cursors.reserve(records.size());
    for (size_t i = 0; i < records.size(); ++i) {
      const char* payload = PayloadOf(records[i]);
      sides[static_cast<uint8_t>(*payload)].cursors.push_back(payload + 1);
      if (i + 1 == records.size() || !SameBytes(KeyOf(records[i]), KeyOf(records[i + 1]))) EndGroup(sides);
    }
    const size_t groups = sides[0].offsets.size() - 1;
    Batch rows = MakeTuples({MakeNulls(groups)}, groups);
    Vector<const char*> keys(groups);
    for (size_t input = 0; input < sides.size(); ++input) {
      Side& side = sides[input];
      rows.children.push_back(MakeBags(layouts_[input].Read(side.cursors, memory), side.offsets));
      for (size_t group = 0; group < groups; ++group) {
        if (side.offsets[group] != side.offsets[group + 1]) keys[group] = side.cursors[side.offsets[group]];
      }
    }
    if (node_.usage.Field(0).is_used) {
      Batch key = RowLayout(FieldsOf(node_.keys[0]), {}).Read(keys, memory);
      rows.children[0] = key.children.size() == 1 ? ShownKey(key.children[0], node_.keys[0][0]->field) : std::move(key);
    }
    return rows;
  }

  void EndGroup(std::vector<Side>& sides) const {
    bool is_kept = true;
    for (size_t input = 0; input < sides.size(); ++input) {
      is_kept = is_kept && (node_.is_outer[input] || sides[input].cursors.size() != sides[input].offsets.back());
    }
    for (Side& side : sides) {
      if (side.cursors.size() >= kNoRow) throw std::bad_alloc();
      if (is_kept) side.offsets.push_back(side.cursors.size());
      side.cursors.resize(side.offsets.back());
    }
  }

  std::vector<RowLayout> layouts_;
  Sorter sorter_;
};

}  // namespace

OperatorPtr MakeSort(OperatorContext context) { return std::make_unique<SortOperator>(std::move(context)); }
OperatorPtr MakeGroup(OperatorContext context) { return std::make_unique<GroupOperator>(std::move(context)); }

}  // namespace sengi::pig
