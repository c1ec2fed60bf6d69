#pragma once

#include <vector>

#include "pig-lite/data/column_builder.h"

namespace sengi::pig {

// Collects, for each row in turn, pieces of that row's text.
class PieceLists {
 public:
  explicit PieceLists(const Column& viewed) : pieces_(Type::kChars), nulls_(viewed.size) {
    pieces_.Keep(viewed);
    offsets_.reserve(viewed.size + 1);
  }

  void Add(std::string_view piece) { pieces_.Append(piece); }
  void Add(const std::optional<std::string_view>& piece) { piece ? pieces_.Append(*piece) : pieces_.AppendNull(); }
  void EndRow() { offsets_.push_back(static_cast<uint32_t>(pieces_.size())); }
  void AddNullRow() {
    nulls_[offsets_.size() - 1] = 1;
    EndRow();
  }

  // Either ends the use of this object.
  Column ToBags();
  Column ToTuples();

 private:
  TextBuilder pieces_;
  std::vector<uint32_t> offsets_{0};
  std::vector<uint8_t> nulls_;
};

// One tuple for each range of `items` between neighbouring offsets. `nulls` has an element for each.
Column TuplesOfRanges(const Column& items, std::span<const uint32_t> offsets, std::span<const uint8_t> nulls);

}  // namespace sengi::pig
