#include "pig-lite/formats/split_fields.h"

#include <algorithm>

#include "pig-lite/data/column_builder.h"
#include "pig-lite/formats/find_separators.h"

namespace sengi::pig {
namespace {

// Bounds a batch's columns when a few rows are far wider than the rest.
constexpr size_t kMaxBatchFields = 32 * kBatchRows;

// Where the fields of some lines are.
class FieldIndex {
 public:
  FieldIndex(const Lines& lines, char delimiter) : lines_(lines), ends_(lines.text.size() + 2 * kPaddingBytes) {
    if (lines.record_delimiter.empty()) {
      IndexLines(delimiter);
    } else {
      IndexRecords(delimiter);
    }
  }

  [[nodiscard]] size_t rows() const { return first_fields_.size() - 1; }
  [[nodiscard]] uint32_t Width(size_t row) const { return first_fields_[row + 1] - first_fields_[row]; }
  // 0 if the rows differ.
  [[nodiscard]] uint32_t common_width() const { return common_width_; }

  [[nodiscard]] Column Extract(uint32_t field, size_t first_row, size_t count) const {
    TextWriter out(Type::kBytes, count);
    out.memory().Keep(lines_.memory);
    const char* text = lines_.text.data();
    std::string_view* values = out.values();
    if (field < common_width_ && (field > 0 || has_short_line_ends_)) {
      const size_t stride = common_width_;
      const uint32_t* end = &ends_[first_fields_[first_row] + field];
      for (size_t row = 0; row < count; ++row, end += stride) {
        const uint32_t start = end[-1] + 1;
        values[row] = {text + start, *end - start};
        if (*end == start) [[unlikely]] {
          out.nulls()[row] = 1;
        }
      }
    } else {
      for (size_t row = 0; row < count; ++row) {
        values[row] = field < Width(first_row + row) ? FieldAt(first_row + row, field) : EmptyText();
        if (values[row].empty()) out.nulls()[row] = 1;
      }
    }
    Column column = out.Finish();
    column.is_ascii = is_ascii_;
    return column;
  }

 private:
  [[nodiscard]] std::string_view FieldAt(size_t row, uint32_t field) const {
    const char* text = lines_.text.data();
    const uint32_t* end = &ends_[first_fields_[row] + field];
    uint32_t start = end[-1] + 1;
    if (field == 0 && row != 0) {
      if (lines_.record_delimiter.empty()) {
        start += text[start - 1] == '\r' && text[start] == '\n' ? 1 : 0;
      } else {
        start += lines_.record_delimiter.size() - 1;
      }
    }
    return {text + start, *end - start};
  }

  void IndexLines(char delimiter) {
    ends_[0] = UINT32_MAX;
    const Separators found = FindSeparators(lines_.text, delimiter, &ends_[1]);
    is_ascii_ = found.is_ascii;
    has_short_line_ends_ = !found.has_carriage_return;
    const auto ends_line = [this](size_t field) {
      const char separator = lines_.text[ends_[field]];
      return separator == '\n' || separator == '\r';
    };
    first_fields_.resize(found.line_ends + 1);
    first_fields_[0] = 1;
    const size_t width = found.count / found.line_ends;
    bool is_regular = width * found.line_ends == found.count;
    for (size_t row = 1; is_regular && row <= found.line_ends; ++row) {
      first_fields_[row] = (row * width) + 1;
      is_regular = ends_line(row * width);
    }
    if (is_regular) {
      common_width_ = width;
      return;
    }
    for (size_t field = 1, row = 1; field <= found.count; ++field) {
      first_fields_[row] = field + 1;
      row += ends_line(field) ? 1 : 0;
    }
  }

  void IndexRecords(char delimiter) {
    ends_.assign(1, UINT32_MAX);
    first_fields_.push_back(1);
    for (std::string_view rest = lines_.text; !rest.empty();) {
      const std::string_view record = TakeLine(rest, lines_.record_delimiter);
      const size_t start = record.data() - lines_.text.data();
      for (size_t i = 0; i <= record.size(); ++i) {
        if (i == record.size() || record[i] == delimiter) ends_.push_back(start + i);
      }
      first_fields_.push_back(ends_.size());
    }
  }

  const Lines& lines_;
  Vector<uint32_t> ends_;          // Of each field, after one that ends just before the text.
  Vector<uint32_t> first_fields_;  // Of each row, as an index into `ends_`, and one past the last.
  uint32_t common_width_ = 0;
  bool has_short_line_ends_ = false;
  bool is_ascii_ = false;
};

}  // namespace

Result<> SplitFields(const Lines& lines, char delimiter, const ScanRequest& request, const BatchSink& sink) {
  const FieldIndex index(lines, delimiter);
  uint32_t wanted_width = request.schema ? request.schema->size() : UINT32_MAX;
  if (request.used_fields) wanted_width = request.used_fields->empty() ? 0 : request.used_fields->back() + 1;
  const size_t batches = (index.rows() + kBatchRows - 1) / kBatchRows;
  const size_t batch_rows = (index.rows() + batches - 1) / batches;
  for (size_t first = 0, count = 0; first < index.rows(); first += count) {
    count = std::min(batch_rows, index.rows() - first);
    uint32_t widest = std::min(index.common_width(), wanted_width);
    Batch batch = MakeTuples({}, count);
    if (index.common_width() == 0) {
      ColumnWriter<uint32_t> widths(Type::kTuple, count);
      for (size_t row = 0; row < count; ++row) {
        const uint32_t width = std::min(index.Width(first + row), wanted_width);
        if (row > 0 && row * std::max(widest, width) > kMaxBatchFields) {
          count = row;
        } else {
          widths.Set(row, width);
          widest = std::max(widest, width);
        }
      }
      batch = Slice(widths.Finish(), 0, count);
    }
    batch.children.reserve(widest);
    for (uint32_t field = 0; field < widest; ++field) {
      const bool is_used = !request.used_fields || std::ranges::binary_search(*request.used_fields, field);
      batch.children.push_back(is_used ? index.Extract(field, first, count) : MakeNulls(count));
    }
    BOOST_OUTCOME_TRY(sink(batch));
  }
  return Ok();
}

}  // namespace sengi::pig
