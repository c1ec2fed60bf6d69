#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sengi::pig {

// How a LOAD splits its file.
struct Splitting {
  char delimiter;
  size_t schema_fields;
  bool reads_quotes = false;
  std::string_view record_delimiter{};  // Only without quotes.
};

struct OtherSeparator {
  char separator;
  bool delimiter_occurs;  // The LOAD's own, in the records that were looked at.
  bool has_quotes;
};

// A common separator that fits the schema on a file's first records better than the LOAD's own. `start` is padded.
std::optional<OtherSeparator> FindOtherSeparator(std::string_view start, const Splitting& splitting);

// As a script writes it between quotes.
std::string SpellSeparator(char separator);

}  // namespace sengi::pig
