#include "fsshell/format.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace sengi::fsshell {

std::string FormatMode(uint16_t mode) {
  std::string text = FormatPermissions(mode >> 6) + FormatPermissions(mode >> 3) + FormatPermissions(mode);
  if ((mode & kStickyBit) != 0) text.back() = text.back() == 'x' ? 't' : 'T';
  return text;
}

std::string FormatCount(int64_t count, bool for_humans) {
  return for_humans ? FormatSize(count, 1) : std::to_string(count);
}

std::string FormatPercent(uint64_t part, uint64_t whole, int decimals) {
  const double scale = std::pow(10, decimals);
  const double percent = whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
  return fmt::format("{:.{}f}%", std::round(percent * scale) / scale, decimals);
}

Table::Table(std::string_view alignments, std::vector<std::string> header)
    : alignments_(alignments), widths_(alignments.size()), header_rows_(header.empty() ? 0 : 1) {
  if (!header.empty()) Add(std::move(header));
}

void Table::Add(std::vector<std::string> row) {
  for (size_t i = 0; i < row.size(); ++i) widths_[i] = std::max(widths_[i], row[i].size());
  rows_.push_back(std::move(row));
}

void Table::Print(Console& console) const {
  if (rows_.size() == header_rows_) return;
  for (const std::vector<std::string>& row : rows_) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths_[i] - row[i].size(), ' ');
      if (i > 0) line += "  ";
      line += alignments_[i] == '>' ? padding + row[i] : row[i] + (i + 1 < row.size() ? padding : "");
    }
    console.Line("{}", line);
  }
}

}  // namespace sengi::fsshell
