#include "pig-lite/execution/batch_queue.h"

#include "pig-lite/data/memory_limit.h"

namespace sengi::pig {

Result<> BatchQueue::Add(const Batch& rows, Task& task) {
  std::vector<Column> fields;
  layout_.Pick(rows, fields);
  ByteBuffer records;
  WriteRecords(SortKey({}, {}), {}, fields, rows.size, records);
  auto entry = std::make_shared<Entry>(Entry{task.part});
  if (MemoryInUseBytes() < MemoryLimitBytes() / 4) {
    entry->records.Append(records.view());
  } else {
    BOOST_OUTCOME_TRY(entry->spilled, file_.Append(records.view()));
  }
  task.InOrder([this, entry] { entries_.push_back(entry); }, 0);
  return Ok();
}

Result<Batch> BatchQueue::Take(size_t index) {
  const auto bytes = std::make_shared<ByteBuffer>(std::move(entries_[index]->records));
  if (entries_[index]->spilled.size_bytes != 0) {
    BOOST_OUTCOME_TRY(file_.Read(entries_[index]->spilled, *bytes));
  }
  Vector<const char*> cursors;
  ListRecords(bytes->view(), cursors);
  for (const char*& cursor : cursors) cursor = PayloadOf(cursor);
  return layout_.Read(cursors, bytes);
}

}  // namespace sengi::pig
