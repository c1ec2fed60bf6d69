#include "base/utf8.h"

#include <unicode/utf8.h>

#include <algorithm>

namespace sengi {

bool IsAscii(std::string_view text) {
  unsigned char all = 0;
  for (const char byte : text) all |= byte;
  return all < 0x80;
}

void AppendUtf8(std::string& out, char32_t code) {
  uint8_t bytes[U8_MAX_LENGTH];
  size_t size = 0;
  const char32_t character = U_IS_SURROGATE(code) ? U'?' : code;
  U8_APPEND_UNSAFE(bytes, size, character);
  out.append(bytes, bytes + size);
}

char32_t TakeCodePoint(std::string_view& text) {
  const auto length = static_cast<int32_t>(std::min<size_t>(text.size(), U8_MAX_LENGTH));
  int32_t size = 0;
  UChar32 code = 0;
  U8_NEXT_OR_FFFD(reinterpret_cast<const uint8_t*>(text.data()), size, length, code);
  text.remove_prefix(size);
  return code;
}

}  // namespace sengi
