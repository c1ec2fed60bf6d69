#include "pig-lite/formats/csv_record.h"

#include "base/text.h"
#include "pig-lite/functions/byte_vector.h"

namespace sengi::pig {

std::string_view CsvReader::TakeRecord() {
  const char* start = rest_.data();
  left_open_ = false;
  for (TakeField(); rest_.starts_with(options_.delimiter); TakeField()) rest_.remove_prefix(1);
  const std::string_view record(start, rest_.data());
  if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
  return record;
}

size_t CsvReader::FindSpecial(std::string_view text) const {
  const auto delimiter = static_cast<int8_t>(options_.delimiter);
  return FindByte(text, [&](ByteVector bytes) {
    return (bytes == delimiter) | (bytes == '"') | (bytes == '\n') | (bytes == '\r');
  });
}

void CsvReader::TakeField() {
  const size_t end = FindSpecial(rest_);
  if (end < rest_.size() && rest_[end] == '"') {
    TakeFieldWithQuotes();
    return;
  }
  const bool dropped = end == 0 && options_.drops_last_empty_field && !rest_.starts_with(options_.delimiter);
  if (fields_ != nullptr && !dropped) fields_->Append(rest_.substr(0, end));
  rest_.remove_prefix(end);
}

// As in Apache Pig, quotes may also open within a field. But one that would swallow a delimiter there, as an inch mark
// would, is an ordinary character.
void CsvReader::TakeFieldWithQuotes() {
  const std::string_view source = rest_;
  unquoted_.clear();
  bool at_start = true;
  while (true) {
    const size_t plain = FindSpecial(rest_);
    at_start = at_start && Trim(rest_.substr(0, plain)).empty();
    Keep(plain);
    if (!rest_.starts_with('"')) break;
    rest_.remove_prefix(1);
    const size_t next = FindSpecial(rest_);
    if (!unquoted_.empty() && rest_.starts_with('"')) {
      Keep(1);
    } else if (at_start || rest_.substr(next).starts_with('"')) {
      TakeQuoted();
    } else {
      unquoted_ += '"';
    }
    at_start = false;
  }
  if (fields_ == nullptr) return;
  if (source.starts_with('"') && unquoted_.size() < source.size() - rest_.size() &&
      source.substr(1).starts_with(unquoted_)) {
    fields_->Append(source.substr(1, unquoted_.size()));
    return;
  }
  fields_->Append(stale_fields_.emplace_back(source.substr(0, unquoted_.size())));
  their_values_ += unquoted_;
}

void CsvReader::UnquoteInPlace() {
  size_t done = 0;
  for (const std::string_view field : stale_fields_)
    done += their_values_.copy(const_cast<char*>(field.data()), field.size(), done);
  stale_fields_.clear();
  their_values_.clear();
}

// After the opening quote. Each line end within becomes a line feed.
void CsvReader::TakeQuoted() {
  while (true) {
    Keep(FindByte(rest_, [](ByteVector bytes) { return (bytes == '"') | (bytes == '\n') | (bytes == '\r'); }));
    if (rest_.starts_with('"')) {
      rest_.remove_prefix(1);
      if (!rest_.starts_with('"')) return;
      Keep(1);
    } else if (options_.multiline && !rest_.empty()) {
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
      unquoted_ += '\n';
    } else {
      left_open_ = true;
      return;
    }
  }
}

void CsvReader::Keep(size_t count) {
  unquoted_ += rest_.substr(0, count);
  rest_.remove_prefix(count);
}

}  // namespace sengi::pig
