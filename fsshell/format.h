#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/calendar.h"
#include "client/attribute_text.h"
#include "fsshell/console.h"

// Values as Hadoop's tools print and read them.
namespace sengi::fsshell {

using client::FormatHex;
using client::FormatPermissions;

inline constexpr uint16_t kStickyBit = 01000;

// "rwxr-xr-t" for 01755.
std::string FormatMode(uint16_t mode);

// "1536", or "1.5 K".
std::string FormatCount(int64_t count, bool for_humans);
// "12.50%". The part of nothing is 0.
std::string FormatPercent(uint64_t part, uint64_t whole, int decimals);

// Rows under one another, two spaces apart.
class Table {
 public:
  // `alignments` has '<' or '>' for each column. Without rows not even the header is printed.
  explicit Table(std::string_view alignments, std::vector<std::string> header = {});

  void Add(std::vector<std::string> row);
  void Print(Console& console) const;

 private:
  std::string_view alignments_;
  std::vector<size_t> widths_;
  size_t header_rows_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace sengi::fsshell
