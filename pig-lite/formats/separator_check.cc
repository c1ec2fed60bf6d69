#include "pig-lite/formats/separator_check.h"

#include <algorithm>

#include "base/text.h"
#include "pig-lite/formats/csv_record.h"
#include "pig-lite/formats/line_scan.h"

namespace sengi::pig {
namespace {

constexpr size_t kSampleRecords = 20;
constexpr std::string_view kCommonSeparators = ",;\t|\x01";

// The first records that are not empty, split at one separator.
class Sample {
 public:
  Sample(std::string_view start, char separator, const Splitting& splitting) : fields_(splitting.schema_fields) {
    const CsvOptions options{.delimiter = separator, .multiline = splitting.reads_quotes};
    // Another separator is tried as a spreadsheet means it, whatever the loader makes of quotes.
    const bool heeds_quotes = splitting.reads_quotes || separator != splitting.delimiter;
    std::string_view rest = start;
    while (!rest.empty() && widths_.size() < kSampleRecords) {
      const std::string_view text = splitting.reads_quotes ? rest : TakeLine(rest, splitting.record_delimiter);
      TextBuilder fields(Type::kBytes);
      CsvReader reader(options, text, &fields);
      const std::string_view record = heeds_quotes ? reader.TakeRecord() : text;
      if (splitting.reads_quotes) rest = reader.rest();
      if (!record.empty()) widths_.push_back(heeds_quotes ? fields.size() : std::ranges::count(record, separator) + 1);
    }
    text_ = start.substr(0, start.size() - rest.size());
  }

  // The share of the records that have a field for each of the schema's.
  [[nodiscard]] double Filled() const {
    const auto count = std::ranges::count_if(widths_, [&](size_t width) { return width >= fields_; });
    return static_cast<double>(count) / static_cast<double>(std::max<size_t>(widths_.size(), 1));
  }

  // A schema may name only the first columns of a table.
  [[nodiscard]] bool Fits() const {
    const auto count = [&](size_t width) { return static_cast<size_t>(std::ranges::count(widths_, width)); };
    return count(fields_) * 2 > widths_.size() || (Filled() == 1 && count(widths_[0]) == widths_.size());
  }

  [[nodiscard]] bool Has(char byte) const { return text_.find(byte) != std::string_view::npos; }

 private:
  size_t fields_;
  std::vector<size_t> widths_;
  std::string_view text_;
};

}  // namespace

std::optional<OtherSeparator> FindOtherSeparator(std::string_view start, const Splitting& splitting) {
  if (splitting.schema_fields < 2) return std::nullopt;
  const Sample own(start, splitting.delimiter, splitting);
  std::optional<OtherSeparator> best;
  double most_filled = own.Filled();
  for (const char separator : kCommonSeparators) {
    if (most_filled == 1) break;
    const Sample other(start, separator, splitting);
    // A delimiter that serves most records yields only to one that serves them all.
    if (!other.Fits() || other.Filled() <= most_filled || (own.Filled() > 0.5 && other.Filled() < 1)) continue;
    most_filled = other.Filled();
    best = {separator, own.Has(splitting.delimiter), other.Has('"')};
  }
  return best;
}

std::string SpellSeparator(char separator) {
  if (separator == '\t') return "\\t";
  return separator < ' ' ? fmt::format("\\u{:04x}", static_cast<uint8_t>(separator)) : std::string(1, separator);
}

}  // namespace sengi::pig
