#include "pig-lite/formats/line_scan.h"

#include <algorithm>

#include "base/text.h"

namespace sengi::pig {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
// The text and its columns fit in a core's own cache.
constexpr size_t kPieceBytes = 192 << 10;
// A read from a cluster has a fixed cost.
constexpr size_t kRemotePieceBytes = 4 * kPieceBytes;
// Usually enough to reach the end of a piece's last line.
constexpr size_t kReadAheadBytes = 2 << 10;
// Places within the lines are held in 32 bits.
constexpr size_t kMaxLineBytes = size_t{1} << 30;
constexpr size_t kNone = std::string_view::npos;

// Just after the first line end at or after `from`. A final CR may be half of one, and does not count.
size_t AfterLineEnd(std::string_view text, size_t from) {
  for (size_t i = from; i < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && i + 1 < text.size() && text[i + 1] != '\n')) return i + 1;
  }
  return kNone;
}

struct FileLines {
  std::string name;
  std::unique_ptr<client::FileReader> reader;
  LineParser parser;
  std::string record_delimiter;

  [[nodiscard]] Result<> CheckLength(size_t size_bytes) const {
    if (size_bytes <= kMaxLineBytes) return Ok();
    return Fail(Errc::kInvalidArgument, "{} has a line of more than 1 GiB", Printable(name));
  }

  // `text` is in `buffer`, and at `offset_bytes` in the file.
  Result<> Parse(const std::shared_ptr<ByteBuffer>& buffer, std::string_view text, uint64_t offset_bytes,
                 const BatchSink& sink, Warnings& warnings) const {
    bool starts_file = offset_bytes == 0;
    if (starts_file && (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))) {
      return Fail(Errc::kInvalidArgument,
                  "{} is in UTF-16, and Pig reads UTF-8: convert it with `iconv -f utf-16 -t utf-8`", Printable(name));
    }
    if (starts_file && text.starts_with(kByteOrderMark)) {
      text.remove_prefix(kByteOrderMark.size());
      offset_bytes += kByteOrderMark.size();
    }
    if (text.empty()) return Ok();
    const bool is_ended =
        record_delimiter.empty() ? text.ends_with('\n') || text.ends_with('\r') : text.ends_with(record_delimiter);
    if (!is_ended) {
      const size_t start = text.data() - buffer->data();
      buffer->Append(record_delimiter.empty() ? "\n" : record_delimiter);
      text = buffer->view().substr(start);
    }
    while (!text.empty()) {
      const bool is_large = record_delimiter.empty() && text.size() > 2 * kPieceBytes;
      const std::string_view part = text.substr(0, is_large ? AfterLineEnd(text, kPieceBytes) : kNone);
      warnings.SetOrigin(name, part, offset_bytes);
      const Result<> parsed =
          parser({part, buffer, std::exchange(starts_file, false), record_delimiter}, sink, warnings);
      warnings.ClearOrigin();
      BOOST_OUTCOME_TRY(parsed);
      text.remove_prefix(part.size());
      offset_bytes += part.size();
    }
    return Ok();
  }

  // The lines that start from `start` up to `end`.
  Result<> ParseRange(uint64_t start, uint64_t end, const BatchSink& sink, Warnings& warnings) const {
    const uint64_t origin = start == 0 ? 0 : start - 1;
    const auto buffer = std::make_shared<ByteBuffer>();
    bool is_at_end = false;
    const auto read = [&](size_t size_bytes) -> Result<> {
      char* room = buffer->Reserve(size_bytes);
      BOOST_OUTCOME_TRY(const size_t count, reader->ReadAt(origin + buffer->size(), {room, size_bytes}));
      buffer->Commit(room + count);
      is_at_end = count < size_bytes;
      return CheckLength(buffer->size());
    };
    const size_t own_bytes = end - origin;
    BOOST_OUTCOME_TRY(read(own_bytes + kReadAheadBytes));
    const size_t first = start == 0 ? 0 : AfterLineEnd(buffer->view(), 0);
    if (first >= own_bytes) return Ok();
    size_t last = AfterLineEnd(buffer->view(), own_bytes - 1);
    while (last == kNone && !is_at_end) {
      const size_t searched = buffer->size() - 1;
      BOOST_OUTCOME_TRY(read(4 * (buffer->size() - own_bytes)));
      last = AfterLineEnd(buffer->view(), searched);
    }
    return Parse(buffer, buffer->view().substr(0, last).substr(first), origin + first, sink, warnings);
  }
};

// Each piece reads its own range.
class RangeScan : public Scan {
 public:
  RangeScan(std::shared_ptr<const FileLines> file, size_t piece_bytes)
      : file_(std::move(file)), piece_bytes_(piece_bytes) {}

  Result<Piece> Next() override {
    const uint64_t start = std::exchange(position_, std::min(position_ + piece_bytes_, file_->reader->Length()));
    if (start == position_) return Piece();
    return [file = file_, start, end = position_](const BatchSink& sink, Warnings& warnings) {
      return file->ParseRange(start, end, sink, warnings);
    };
  }
  [[nodiscard]] uint64_t PositionBytes() const override { return position_; }

 private:
  std::shared_ptr<const FileLines> file_;
  size_t piece_bytes_;
  uint64_t position_ = 0;
};

// For what can only be read from its start.
class SequentialScan : public Scan {
 public:
  explicit SequentialScan(std::shared_ptr<const FileLines> file) : file_(std::move(file)) {}

  Result<Piece> Next() override {
    if (is_at_end_) return Piece();
    const auto buffer = std::make_shared<ByteBuffer>();
    buffer->Reserve(rest_.size() + kPieceBytes);
    buffer->Append(rest_);
    size_t end = 0;
    while (end == 0 && !is_at_end_) {
      const size_t wanted = std::max(kPieceBytes, buffer->size());
      char* room = buffer->Reserve(wanted);
      BOOST_OUTCOME_TRY(const size_t count, file_->reader->Read({room, wanted}));
      buffer->Commit(room + count);
      BOOST_OUTCOME_TRY(file_->CheckLength(buffer->size()));
      is_at_end_ = count < wanted;
      end = is_at_end_ ? buffer->size() : AfterLastRecord(buffer->view());
    }
    rest_ = buffer->view().substr(end);
    buffer->Truncate(end);
    return [file = file_, buffer, offset = std::exchange(offset_, offset_ + end)](const BatchSink& sink,
                                                                                  Warnings& warnings) {
      return file->Parse(buffer, buffer->view(), offset, sink, warnings);
    };
  }

 private:
  [[nodiscard]] size_t AfterLastRecord(std::string_view text) const {
    const std::string& delimiter = file_->record_delimiter;
    if (delimiter.empty()) return text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0)).find_last_of("\r\n") + 1;
    // From the front, since a delimiter such as two line feeds may overlap itself.
    size_t end = 0;
    for (size_t at = text.find(delimiter); at != kNone; at = text.find(delimiter, end)) end = at + delimiter.size();
    return end;
  }

  std::shared_ptr<const FileLines> file_;
  std::string rest_;
  uint64_t offset_ = 0;
  bool is_at_end_ = false;
};

}  // namespace

Result<std::unique_ptr<Scan>> ScanLines(const InputFile& file, LineParser parser, std::string record_delimiter) {
  BOOST_OUTCOME_TRY(std::unique_ptr<client::FileReader> reader, OpenDecompressed(file));
  // A compressed file and a pipe have no length.
  const bool has_ranges = reader->Length() != 0 && record_delimiter.empty();
  auto lines = std::make_shared<FileLines>(
      FileLines{file.name, std::move(reader), std::move(parser), std::move(record_delimiter)});
  if (!has_ranges) return std::make_unique<SequentialScan>(std::move(lines));
  return std::make_unique<RangeScan>(std::move(lines),
                                     file.location.file_system->IsLocal() ? kPieceBytes : kRemotePieceBytes);
}

std::string_view TakeLine(std::string_view& text, std::string_view record_delimiter) {
  const auto is_line_end = [](char next) { return next == '\n' || next == '\r'; };
  const std::string_view line =
      text.substr(0, record_delimiter.empty() ? std::ranges::find_if(text, is_line_end) - text.begin()
                                              : text.find(record_delimiter));
  text.remove_prefix(line.size());
  const size_t line_end_bytes = text.starts_with("\r\n") ? 2 : 1;
  text.remove_prefix(std::min(text.size(), record_delimiter.empty() ? line_end_bytes : record_delimiter.size()));
  return line;
}

Result<uint64_t> LineNumberAt(const InputFile& file, uint64_t offset_bytes) {
  BOOST_OUTCOME_TRY(const std::unique_ptr<client::FileReader> reader, OpenDecompressed(file));
  const Block buffer(kPieceBytes);
  uint64_t line = 1;
  char previous = 0;
  while (offset_bytes > 0) {
    BOOST_OUTCOME_TRY(const size_t count, reader->Read({buffer.data(), std::min(buffer.size(), offset_bytes)}));
    if (count == 0) break;
    const char* text = buffer.data();
    const auto ends_line = [](char before, char next) { return (next == '\r') | ((next == '\n') & (before != '\r')); };
    uint32_t ends = ends_line(previous, text[0]);
    for (size_t i = 1; i < count; ++i) ends += ends_line(text[i - 1], text[i]);
    line += ends;
    previous = text[count - 1];
    offset_bytes -= count;
  }
  return line;
}

}  // namespace sengi::pig
