#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "pig-lite/data/column.h"
#include "pig-lite/execution/sort_key.h"
#include "pig-lite/planner/usage.h"

// Rows that wait in an operator are records: the key's size, the record's size, the key, then a payload.
namespace sengi::pig {

inline constexpr size_t kRecordHeadBytes = 2 * sizeof(uint32_t);

inline std::string_view KeyOf(const char* record) { return {record + kRecordHeadBytes, LoadRaw<uint32_t>(record)}; }
inline size_t SizeOf(const char* record) { return LoadRaw<uint32_t>(record + sizeof(uint32_t)); }
template <class Char>
Char* PayloadOf(Char* record) {
  return record + kRecordHeadBytes + LoadRaw<uint32_t>(record);
}
inline void WriteRecordHead(char* record, size_t key_bytes, size_t record_bytes) {
  if (record_bytes > UINT32_MAX) throw std::bad_alloc();
  StoreRaw(StoreRaw(record, static_cast<uint32_t>(key_bytes)), static_cast<uint32_t>(record_bytes));
}

// Keeps the bytes of records alive.
using RecordMemory = std::shared_ptr<const void>;

// Replaces `out` by one record for each row. Its payload is `prefix`, then each of `fields` as a tagged value.
void WriteRecords(const SortKey& key, std::string_view prefix, std::span<const Column> fields, size_t rows,
                  ByteBuffer& out);

// Appends the start of each record in `bytes`.
void ListRecords(std::string_view bytes, Vector<const char*>& records);

// How the rows of one relation are held in payloads: only the fields that are used.
class RowLayout {
 public:
  RowLayout(const std::optional<Schema>& schema, const Usage& usage);

  // Appends the columns to write.
  void Pick(const Batch& rows, std::vector<Column>& fields) const;
  // Moves the cursors past the rows. A null cursor gives a row of nulls, and needs a schema.
  [[nodiscard]] Batch Read(std::span<const char*> cursors, const RecordMemory& memory) const;

 private:
  std::optional<Schema> schema_;
  Usage usage_;
};

// With a column of type kNull for each field that is not used.
Batch WithoutUnused(Batch rows, const Usage& usage);

}  // namespace sengi::pig
