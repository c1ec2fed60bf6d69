#include "client/buffered_writer.h"

#include <algorithm>
#include <cstring>

namespace sengi::client {

Result<> BufferedWriter::Write(std::string_view bytes) {
  if (stopped_) return *stopped_;
  while (!bytes.empty()) {
    BOOST_OUTCOME_TRY(const std::span<char> room, CheckedRoom());
    const size_t count = std::min(room.size(), bytes.size());
    std::memcpy(room.data(), bytes.data(), count);
    Fill(count);
    position_ += count;
    bytes.remove_prefix(count);
  }
  return Ok();
}

Result<uint64_t> BufferedWriter::WriteFrom(FileReader& source, uint64_t max_bytes) {
  if (stopped_) return *stopped_;
  uint64_t copied = 0;
  while (copied < max_bytes) {
    BOOST_OUTCOME_TRY(std::span<char> room, CheckedRoom());
    room = room.first(std::min<uint64_t>(room.size(), max_bytes - copied));
    BOOST_OUTCOME_TRY(const size_t count, source.Read(room));
    Fill(count);
    position_ += count;
    copied += count;
    if (count < room.size()) break;
  }
  return copied;
}

Result<> BufferedWriter::Flush() { return stopped_ ? *stopped_ : Keep(Push(false)); }

Result<> BufferedWriter::Sync() { return stopped_ ? *stopped_ : Keep(Push(true)); }

Result<> BufferedWriter::Close() {
  if (is_closed_) return Ok();
  if (stopped_) return *stopped_;
  BOOST_OUTCOME_TRY(Keep(Finish()));
  is_closed_ = true;
  Abort();
  return Ok();
}

void BufferedWriter::Abort() {
  if (stopped_) return;
  stopped_ = Error{Errc::kIo, "The stream is closed"};
  Release();
}

Result<std::span<char>> BufferedWriter::CheckedRoom() {
  Result<std::span<char>> room = Room();
  if (!room) return Keep(room.error()).error();
  return room;
}

Result<> BufferedWriter::Keep(Result<> outcome) {
  if (!outcome) {
    stopped_ = outcome.error();
    Release();
  }
  return outcome;
}

}  // namespace sengi::client
