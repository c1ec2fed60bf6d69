#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sengi::pig {

struct Separators {
  size_t count = 0;
  size_t line_ends = 0;
  bool has_carriage_return = false;
  bool is_ascii = true;
};

// Writes the place of each delimiter and line end in the padded `text`. A CRLF is one, at its CR. `places` has room for
// 64 more than there are bytes.
Separators FindSeparators(std::string_view text, char delimiter, uint32_t* places);

}  // namespace sengi::pig
