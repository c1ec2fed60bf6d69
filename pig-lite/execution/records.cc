#include "pig-lite/execution/records.h"

#include "pig-lite/data/tagged.h"

namespace sengi::pig {

void WriteRecords(const SortKey& key, std::string_view prefix, std::span<const Column> fields, size_t rows,
                  ByteBuffer& out) {
  size_t bound = key.BytesBound() + (rows * (kRecordHeadBytes + prefix.size()));
  for (const Column& field : fields) bound += TaggedBytesBound(field);
  char padded_prefix[kPaddingBytes] = {};
  const std::string_view own_prefix(padded_prefix, prefix.copy(padded_prefix, kPaddingBytes / 2));
  out.Clear();
  char* next = out.Reserve(bound);
  for (size_t row = 0; row < rows; ++row) {
    char* record = next;
    char* payload = key.Write(record + kRecordHeadBytes, row);
    next = CopyPadded(payload, own_prefix);
    for (const Column& field : fields) next = WriteTagged(next, field, row);
    WriteRecordHead(record, payload - record - kRecordHeadBytes, next - record);
  }
  out.Commit(next);
}

void ListRecords(std::string_view bytes, Vector<const char*>& records) {
  for (const char* record = bytes.begin(); record != bytes.end(); record += SizeOf(record)) records.push_back(record);
}

RowLayout::RowLayout(const std::optional<Schema>& schema, const Usage& usage) : schema_(schema), usage_(usage) {}

void RowLayout::Pick(const Batch& rows, std::vector<Column>& fields) const {
  if (!schema_) {
    fields.push_back(WithoutUnused(rows, usage_));
    return;
  }
  for (size_t index = 0; index < schema_->size(); ++index) {
    if (usage_.Field(index).is_used) fields.push_back(rows.children[index]);
  }
}

Batch RowLayout::Read(std::span<const char*> cursors, const RecordMemory& memory) const {
  if (!schema_) return ReadTagged(cursors, {.type = Type::kTuple}, memory);
  Batch rows = MakeTuples({}, cursors.size());
  rows.children.reserve(schema_->size());
  for (size_t index = 0; index < schema_->size(); ++index) {
    rows.children.push_back(usage_.Field(index).is_used ? ReadTagged(cursors, (*schema_)[index], memory)
                                                        : MakeNulls(cursors.size()));
  }
  return rows;
}

Batch WithoutUnused(Batch rows, const Usage& usage) {
  for (size_t index = 0; index < rows.children.size() && !usage.is_whole; ++index) {
    if (!usage.Field(index).is_used) rows.children[index] = MakeNulls(rows.size);
  }
  return rows;
}

}  // namespace sengi::pig
