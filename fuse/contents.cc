#include "fuse/contents.h"

#include <algorithm>
#include <cerrno>

#include "base/text.h"
#include "fuse/lease.h"
#include "fuse/replacement.h"

namespace sengi::fuse {
namespace {

constexpr uint64_t kSmallHoleBytes = 1 << 20;

Failure TooLarge(std::string_view what, uint64_t limit) {
  return Failure(EFBIG, fmt::format("{} needs a local copy, and sengi.fuse.copy.limit allows {}", what,
                                    FormatSize(static_cast<int64_t>(limit), 1, "B")));
}

}  // namespace

void Contents::Adopt(std::unique_ptr<client::FileWriter> writer) {
  state_.writer = std::move(writer);
  state_.editor = &client_;
  node_.attributes.Wrote(Length());
}

Answer<uint64_t> Contents::Write(std::optional<uint64_t> offset, std::string_view bytes) {
  if (!state_.copy && !state_.writer && (!offset || CanStreamAt(*offset))) {
    BOOST_OUTCOME_TRY(TakeWriter({}));
  }
  // Only with the lease is the length certain.
  const uint64_t start = offset.value_or(Length());
  const uint64_t limit = mount_.options.copy_limit_bytes;
  if (!state_.copy && state_.writer && CanStreamAt(start)) {
    BOOST_OUTCOME_TRY(Stream(start, bytes));
  } else {
    if (start > std::max(limit, Length())) return TooLarge("a write far past the end", limit);
    BOOST_OUTCOME_TRY(TakeCopy());
    BOOST_OUTCOME_TRY(state_.copy->WriteAt(start, bytes));
  }
  node_.attributes.Wrote(Length());
  return start;
}

Answer<> Contents::Resize(uint64_t length) {
  // Truncation to nothing takes effect at once, and makes a copy pointless.
  if (length == 0 && state_.copy && !node_.is_gone) state_.copy.reset();
  if (!state_.copy && (!state_.writer || length < Length())) {
    BOOST_OUTCOME_TRY(Commit());
    BOOST_OUTCOME_TRY(mount_.Fetch(node_, client_));
    if (length <= Length()) return CutStoredFile(length);
  }
  BOOST_OUTCOME_TRY(Write(length, {}));
  if (state_.copy) {
    BOOST_OUTCOME_TRY(state_.copy->Resize(length));
    node_.attributes.Wrote(length);
  }
  return Done();
}

Answer<> Contents::Commit() {
  if (!state_.writer) return Done();
  BOOST_OUTCOME_TRY(state_.copy ? StoreCopy() : Checked(state_.writer->Close()));
  state_.writer.reset();
  state_.copy.reset();
  node_.attributes.Settle();
  return Done();
}

Answer<> Contents::Sync() { return state_.writer && !state_.copy ? Checked(state_.writer->Sync()) : Commit(); }

Answer<std::unique_ptr<client::FileReader>> Contents::OpenReader() {
  if (state_.writer && !state_.copy) {
    BOOST_OUTCOME_TRY(Checked(state_.writer->Flush()));
  }
  return mount_.At(
      node_, [&](const std::string& path) { return DespiteMode(client_, path, [&] { return client_.Open(path); }); });
}

Answer<std::optional<LocalCopy>> Contents::Preserve(uint64_t most_bytes) {
  if (state_.copy) return std::optional<LocalCopy>();
  if (Length() > most_bytes) return Failure(EFBIG);
  BOOST_OUTCOME_TRY(LocalCopy copy, Download(most_bytes));
  return std::optional(std::move(copy));
}

void Contents::Orphan(std::optional<LocalCopy> preserved) {
  if (preserved) state_.copy = std::move(preserved);
  state_.writer.reset();
  state_.may_hold_lease = false;
}

void Contents::TidyUp() {
  if (!state_.leftover_path.empty() && state_.editor->Delete(state_.leftover_path, false)) state_.leftover_path.clear();
  if (state_.may_hold_lease && !state_.writer) {
    const Result<> freed =
        FreeOwnLease(*state_.editor, PathOfFileId(mount_.tree.FileIdOf(node_)), mount_.options.deadline);
    state_.may_hold_lease = !freed;
    node_.attributes.Settle();
  }
}

uint64_t Contents::Length() const {
  if (state_.copy) return state_.copy->length();
  return state_.writer ? state_.writer->Position() : node_.attributes.Get().status.st_size;
}

// A hole is filled with zeros, unless copying the file is less work.
bool Contents::CanStreamAt(uint64_t offset) const {
  const uint64_t length = Length();
  return offset >= length && offset - length <= std::max(length, kSmallHoleBytes);
}

Answer<> Contents::TakeWriter(const client::AppendOptions& options) {
  BOOST_OUTCOME_TRY(auto writer, mount_.At(node_, [&](const std::string& path) {
    return TakeLease(client_, path, options, mount_.options.deadline);
  }));
  Adopt(std::move(writer));
  return Done();
}

Answer<> Contents::Stream(uint64_t offset, std::string_view bytes) {
  static const std::string zeros(64 << 10, '\0');
  while (Length() < offset) {
    BOOST_OUTCOME_TRY(Checked(state_.writer->Write(std::string_view(zeros).substr(0, offset - Length()))));
  }
  return Checked(state_.writer->Write(bytes));
}

Answer<> Contents::TakeCopy() {
  if (state_.copy) return Done();
  const uint64_t limit = mount_.options.copy_limit_bytes;
  if (Length() > limit) return TooLarge("a random write", limit);
  BOOST_OUTCOME_TRY(Commit());
  BOOST_OUTCOME_TRY(const client::FileStatus original, mount_.Fetch(node_, client_));
  BOOST_OUTCOME_TRY(RequireReplaceable(mount_, node_, client_, original));
  // With a new block the original's last block stays closed, so nothing can happen to it.
  BOOST_OUTCOME_TRY(TakeWriter({.new_block = true}));
  Answer<LocalCopy> copy = Download(limit);
  if (!copy) {
    std::ignore = Commit();
    return copy.error();
  }
  state_.copy = std::move(copy).value();
  return Done();
}

Answer<LocalCopy> Contents::Download(uint64_t most_bytes) {
  BOOST_OUTCOME_TRY(const auto reader, OpenReader());
  if (reader->Length() > most_bytes) return TooLarge("a random write", most_bytes);
  return AnswerOf(LocalCopy::Make(mount_.options.copy_folder, *reader, reader->Length()));
}

Answer<> Contents::StoreCopy() {
  Answer<> stored = ReplaceWithCopy(mount_, node_);
  if (stored) return stored;
  const auto kept_path =
      mount_.options.copy_folder / fmt::format("kept-{}-{}", node_.number, SystemClock().EpochMillis());
  const Result<> kept = state_.copy->KeepAs(kept_path);
  Log(fmt::format("Cannot store {}: {}. {}{}", mount_.tree.PathOf(node_), stored.error().detail,
                  kept ? "The changed file is kept as " : "Nor can the changed file be kept: ",
                  kept ? std::string_view(kept_path.native()) : kept.error().Message()));
  return Lose(stored.error());
}

Answer<> Contents::CutStoredFile(uint64_t length) {
  const bool cuts_nothing = length == Length();
  const Answer<> cut = mount_.At(node_, [&](const std::string& path) -> Result<> {
    BOOST_OUTCOME_TRY(Shorten(client_, path, length, mount_.options.deadline));
    if (!cuts_nothing) return Ok();
    // `: > stamp` must touch a file that is empty already.
    return DespiteMode(client_, path, [&] { return client_.SetTimes(path, SystemClock().EpochMillis(), -1); });
  });
  if (cut) node_.attributes.Wrote(length);
  node_.attributes.Settle();
  return cut;
}

Answer<> Contents::Checked(const Result<>& result) {
  if (result) return Done();
  Failure failure = result.error().code == Errc::kNotFound ? Failure(ESTALE, result.error().detail) : result.error();
  Log(fmt::format("Cannot store what was written to {}: {}", mount_.tree.PathOf(node_), result.error().Message()));
  return Lose(std::move(failure));
}

Failure Contents::Lose(Failure failure) {
  state_.writer.reset();
  state_.copy.reset();
  state_.may_hold_lease = true;
  node_.attributes.Settle();
  if (!failure.is_outage) TidyUp();
  ++state_.losses;
  // The callers have logged the words.
  return state_.last_loss = Failure(failure.number);
}

}  // namespace sengi::fuse
