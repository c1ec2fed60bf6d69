#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "pig-lite/data/column_builder.h"
#include "pig-lite/formats/csv.h"

namespace sengi::pig {

// Takes records off padded text that ends in a line end.
class CsvReader {
 public:
  // Without `fields` it only finds where records end.
  CsvReader(const CsvOptions& options, std::string_view text, TextBuilder* fields)
      : options_(options), rest_(text), fields_(fields) {}

  // The record without its line end.
  std::string_view TakeRecord();
  // Every field views the text, so that a warning can tell its line. A field with doubled quotes or line ends holds its
  // value only after this call, which overwrites it there: the text must be the caller's alone.
  void UnquoteInPlace();

  [[nodiscard]] std::string_view rest() const { return rest_; }
  // Whether the last record ended inside quotes: at its line's end, or with `multiline` at the text's.
  [[nodiscard]] bool left_open() const { return left_open_; }

 private:
  [[nodiscard]] size_t FindSpecial(std::string_view text) const;
  void TakeField();
  void TakeFieldWithQuotes();
  void TakeQuoted();
  void Keep(size_t count);

  const CsvOptions& options_;
  std::string_view rest_;
  TextBuilder* fields_;
  std::string unquoted_;
  std::vector<std::string_view> stale_fields_;
  std::string their_values_;
  bool left_open_ = false;
};

}  // namespace sengi::pig
