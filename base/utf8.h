#pragma once

#include <string>
#include <string_view>

namespace sengi {

inline bool IsUtf8Continuation(char byte) { return (byte & 0xC0) == 0x80; }

bool IsAscii(std::string_view text);

// A lone surrogate becomes `?`, as in Java.
void AppendUtf8(std::string& out, char32_t code);

// Removes the first character of `text`, which is not empty, and returns it. Bad bytes give U+FFFD.
char32_t TakeCodePoint(std::string_view& text);

}  // namespace sengi
