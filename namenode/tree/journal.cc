#include "namenode/tree/journal.h"

namespace sengi::namenode {

Journal::Journal(Storage& storage, Sequence last, Poster post, Events events)
    : storage_(storage), post_(std::move(post)), events_(std::move(events)), sealed_(last), durable_(last) {}

std::string& Journal::OpenGroup() {
  if (!std::exchange(is_opened_, true) && durable_ == sealed_) post_([this] { Seal(); });
  return records_;
}

void Journal::Seal() {
  if (!is_opened_ || durable_ != sealed_) return;
  is_opened_ = false;
  RowBatch group;
  group.Put(KeyOf(Table::kJournal, ++sealed_), records_);
  records_.clear();
  writer_.Submit([this, sequence = sealed_, group = std::move(group)] {
    Result<> written = storage_.database->Write(group);
    if (written) storage_.mark.Set(sequence);
    post_([this, sequence, written = std::move(written)] {
      if (written) durable_ = sequence;
      Seal();  // First, so that the disk works while the replies go out.
      events_.on_written(written);
    });
  });
  events_.on_sealed();
}

}  // namespace sengi::namenode
