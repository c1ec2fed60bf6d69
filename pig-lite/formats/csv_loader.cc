#include <algorithm>

#include "base/text.h"
#include "pig-lite/formats/csv.h"
#include "pig-lite/formats/csv_record.h"
#include "pig-lite/formats/line_scan.h"
#include "pig-lite/formats/separator_check.h"
#include "pig-lite/functions/piece_lists.h"

namespace sengi::pig {
namespace {

constexpr size_t kChunkBytes = 256 << 10;
constexpr size_t kMaxRecordBytes = 256 << 20;

struct CsvFile {
  CsvOptions options;
  InputFile input;
  size_t schema_fields;
  std::optional<std::string> header{};  // Skipped wherever it occurs, as in files that were joined end to end.
};

Result<> ParseRecords(const CsvFile& file, const Lines& lines, const BatchSink& sink, Warnings& warnings) {
  for (std::string_view rest = lines.text; !rest.empty();) {
    TextBuilder fields(Type::kBytes);
    fields.memory().Keep(lines.memory);
    std::vector<uint32_t> offsets = {0};
    std::vector<uint32_t> kept;
    CsvReader reader(file.options, rest, &fields);
    while (!reader.rest().empty() && offsets.size() <= kBatchRows) {
      const std::string_view record = reader.TakeRecord();
      if (reader.left_open()) {
        warnings.Add("a quote is not closed on its line", record,
                     "if fields span lines, use CSVExcelStorage(',', 'YES_MULTILINE')");
      }
      if (fields.size() - offsets.back() < file.schema_fields && !file.options.drops_last_empty_field) {
        warnings.Add("a record has fewer fields than the schema, so the rest are null", record,
                     record.empty() ? "an empty line" : "");
      }
      if (record != file.header) kept.push_back(static_cast<uint32_t>(offsets.size() - 1));
      offsets.push_back(static_cast<uint32_t>(fields.size()));
      reader.UnquoteInPlace();
    }
    rest = reader.rest();
    const Batch rows = TuplesOfRanges(fields.Finish(), offsets, std::vector<uint8_t>(offsets.size() - 1));
    if (!kept.empty()) {
      BOOST_OUTCOME_TRY(sink(kept.size() == rows.size ? rows : Take(rows, kept)));
    }
  }
  return Ok();
}

// Where a record ends can depend on every quote before it, so the cuts are found here, in order.
class CsvScan : public Scan {
 public:
  CsvScan(CsvFile file, std::unique_ptr<client::FileReader> reader)
      : file_(std::make_shared<CsvFile>(std::move(file))), reader_(std::move(reader)) {}

  Result<Piece> Next() override {
    size_t size = 0;
    while (size == 0 && !at_end_) {
      BOOST_OUTCOME_TRY(ReadMore());
      size = WholeRecordBytes();
    }
    if (size == 0) return buffer_.size() == 0 ? Result<Piece>(Piece()) : BadRecord("a quote is never closed");
    const size_t total = buffer_.size();
    const auto block = std::make_shared<Block>(buffer_.Release());
    buffer_.Append({block->data() + size, total - size});
    Lines lines{{block->data(), size}, block};
    if (!std::exchange(started_, true)) {
      BOOST_OUTCOME_TRY(ReadStart(lines.text));
    }
    offset_bytes_ += size;
    return Piece(
        [file = file_, lines, offset = offset_bytes_ - lines.text.size()](const BatchSink& sink, Warnings& warnings) {
          warnings.SetOrigin(file->input.name, lines.text, offset);
          Result<> outcome = ParseRecords(*file, lines, sink, warnings);
          warnings.ClearOrigin();
          return outcome;
        });
  }

  [[nodiscard]] uint64_t PositionBytes() const override { return std::min(offset_bytes_, file_->input.size_bytes); }

 private:
  Result<> ReadMore() {
    if (buffer_.size() > kMaxRecordBytes) return BadRecord("a record is longer than 256 MiB; is a quote never closed?");
    const size_t wanted = std::max(kChunkBytes, buffer_.size());
    char* space = buffer_.Reserve(wanted);
    BOOST_OUTCOME_TRY(size_t size, reader_->Read({space, wanted}));
    at_end_ = size < wanted;
    if (constexpr std::string_view kMark = "\uFEFF";
        offset_bytes_ == 0 && buffer_.size() == 0 && std::string_view(space, size).starts_with(kMark)) {
      size -= kMark.size();
      std::memmove(space, space + kMark.size(), size);
      offset_bytes_ = kMark.size();
    }
    buffer_.Commit(space + size);
    if (at_end_ && buffer_.size() != 0 && !buffer_.view().ends_with('\n')) buffer_.Append('\n');
    return Ok();
  }

  [[nodiscard]] size_t WholeRecordBytes() const {
    std::string_view text = buffer_.view();
    if (text.ends_with('\r')) text.remove_suffix(1);  // Its line feed may follow.
    text = text.substr(0, text.find_last_of("\r\n") + 1);
    if (!file_->options.multiline || text.find('"') == std::string_view::npos) return text.size();
    for (CsvReader reader(file_->options, text, nullptr); !reader.rest().empty();) {
      const std::string_view record = reader.TakeRecord();
      if (reader.left_open()) return record.data() - text.data();
    }
    return text.size();
  }

  // Takes off the line in which Excel names its separator, and checks that the file is what the LOAD says.
  Result<> ReadStart(std::string_view& text) {
    const CsvOptions& options = file_->options;
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
      return BadRecord("the file is UTF-16; save it as UTF-8");
    std::string_view after_first = text;
    if (const std::string_view first = TakeLine(after_first); first.size() == 5 && first.starts_with("sep=")) {
      if (first.back() != options.delimiter) return WrongSeparator(first.back());
      text = after_first;
    }
    if (options.skips_header) file_->header = CsvReader(options, text, nullptr).TakeRecord();
    const std::optional<OtherSeparator> other = FindOtherSeparator(
        text, {.delimiter = options.delimiter, .schema_fields = file_->schema_fields, .reads_quotes = true});
    if (other) return WrongSeparator(other->separator);
    return Ok();
  }

  [[nodiscard]] Error WrongSeparator(char separator) const {
    return Fail(Errc::kInvalidArgument, "{0} is separated by `{1}`: load it with CSVExcelStorage('{1}')",
                Printable(file_->input.name), SpellSeparator(separator));
  }

  [[nodiscard]] Error BadRecord(std::string_view problem) const {
    const Result<uint64_t> line = LineNumberAt(file_->input, offset_bytes_);
    return Fail(Errc::kInvalidArgument, "{}, line {}: {}", Printable(file_->input.name), line ? line.value() : 1,
                problem);
  }

  std::shared_ptr<CsvFile> file_;
  std::unique_ptr<client::FileReader> reader_;
  ByteBuffer buffer_;
  uint64_t offset_bytes_ = 0;  // Of the buffer in the file.
  bool started_ = false;
  bool at_end_ = false;
};

class CsvLoader : public Loader {
 public:
  explicit CsvLoader(CsvOptions options) : options_(options) {}

  Result<std::unique_ptr<Scan>> Open(const InputFile& file, const ScanRequest& request) const override {
    BOOST_OUTCOME_TRY(std::unique_ptr<client::FileReader> reader, OpenDecompressed(file));
    return std::make_unique<CsvScan>(CsvFile{options_, file, request.schema ? request.schema->size() : 0},
                                     std::move(reader));
  }

 private:
  CsvOptions options_;
};

}  // namespace

Result<std::shared_ptr<Loader>> MakeCsvExcelLoader(const Environment& /*environment*/,
                                                   std::span<const std::string> arguments) {
  BOOST_OUTCOME_TRY(const CsvOptions options, CsvOptions::Parse(arguments));
  return std::make_shared<CsvLoader>(options);
}

Result<std::shared_ptr<Loader>> MakeCsvLoader(const Environment& /*environment*/,
                                              std::span<const std::string> arguments) {
  if (!arguments.empty())
    return Fail(Errc::kInvalidArgument, "CSVLoader takes no arguments; CSVExcelStorage takes a delimiter");
  return std::make_shared<CsvLoader>(CsvOptions{.drops_last_empty_field = true});
}

}  // namespace sengi::pig
