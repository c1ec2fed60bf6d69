#include "fsshell/unicode.h"

#include <algorithm>
#include <clocale>
#include <cwctype>

#include "base/result.h"
#include "base/utf8.h"

namespace sengi::fsshell {
namespace {

locale_t UnicodeLocale() {
  static const locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  Invariant(locale != nullptr, "libc has C.UTF-8");
  return locale;
}

template <class Change>
std::string MapCharacters(std::string_view text, Change change) {
  std::string changed;
  while (!text.empty()) AppendUtf8(changed, change(TakeCodePoint(text)));
  return changed;
}

bool IsPrintable(char32_t character) {
  if (character < 0x80) return character >= ' ' && character != 0x7f;
  // Format and private-use characters, which libc calls printable and Hadoop does not.
  constexpr std::pair<char32_t, char32_t> kInvisible[] = {{0xad, 0xad},       {0x200b, 0x200f},   {0x202a, 0x202e},
                                                          {0x2060, 0x206f},   {0xe000, 0xf8ff},   {0xfeff, 0xfeff},
                                                          {0xe0000, 0xe007f}, {0xf0000, 0x10ffff}};
  const auto holds = [&](const auto& range) { return range.first <= character && character <= range.second; };
  return std::ranges::none_of(kInvisible, holds) && iswprint_l(character, UnicodeLocale()) != 0;
}

}  // namespace

std::string HideUnprintable(std::string_view text, std::string_view kept) {
  return MapCharacters(text, [&](char32_t character) {
    const bool is_kept = character < 0x80 && kept.find(static_cast<char>(character)) != std::string_view::npos;
    return is_kept || IsPrintable(character) ? character : U'?';
  });
}

std::string LowerCase(std::string_view text) {
  return MapCharacters(text, [](char32_t character) { return towlower_l(character, UnicodeLocale()); });
}

}  // namespace sengi::fsshell
