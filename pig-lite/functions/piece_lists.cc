#include "pig-lite/functions/piece_lists.h"

#include <algorithm>

namespace sengi::pig {

Column PieceLists::ToBags() {
  const size_t count = pieces_.size();
  return MakeBags(MakeTuples({pieces_.Finish()}, count), offsets_, nulls_);
}

Column PieceLists::ToTuples() { return TuplesOfRanges(pieces_.Finish(), offsets_, nulls_); }

Column TuplesOfRanges(const Column& items, std::span<const uint32_t> offsets, std::span<const uint8_t> nulls) {
  const size_t rows = nulls.size();
  ColumnWriter<uint32_t> widths(Type::kTuple, rows);
  uint32_t widest = 0;
  uint32_t narrowest = UINT32_MAX;
  for (size_t row = 0; row < rows; ++row) {
    if (nulls[row] != 0) {
      widths.SetNull(row);
      continue;
    }
    const uint32_t width = offsets[row + 1] - offsets[row];
    widths.Set(row, width);
    widest = std::max(widest, width);
    narrowest = std::min(narrowest, width);
  }
  std::vector<Column> fields;
  std::vector<uint32_t> sources(rows);
  for (uint32_t field = 0; field < widest; ++field) {
    for (size_t row = 0; row < rows; ++row) sources[row] = field < widths.values()[row] ? offsets[row] + field : kNoRow;
    fields.push_back(TakeOrNull(items, sources));
  }
  Column tuples = widths.Finish();
  tuples.children = std::move(fields);
  if (narrowest >= widest) tuples.values = nullptr;
  return tuples;
}

}  // namespace sengi::pig
