#include "pig-lite/functions/java_text.h"

#include <unicode/ucasemap.h>
#include <unicode/uchar.h>

#include "base/shared_library.h"
#include "base/utf8.h"
#include "pig-lite/data/print.h"

// ICU's names are macros that add its version, so they are expanded before they become text.
#define SENGI_ICU_FUNCTION(library, name) SENGI_FUNCTION_OF(library, name)

namespace sengi::pig {
namespace {

struct Icu {
  SharedLibrary library{"libicuuc.so." U_ICU_VERSION_SHORT};
  decltype(::ucasemap_open)* open = SENGI_ICU_FUNCTION(library, ucasemap_open);
  decltype(::ucasemap_utf8ToLower)* text_to_lower = SENGI_ICU_FUNCTION(library, ucasemap_utf8ToLower);
  decltype(::ucasemap_utf8ToUpper)* text_to_upper = SENGI_ICU_FUNCTION(library, ucasemap_utf8ToUpper);
  decltype(::u_tolower)* to_lower = SENGI_ICU_FUNCTION(library, u_tolower);
  decltype(::u_toupper)* to_upper = SENGI_ICU_FUNCTION(library, u_toupper);
  UErrorCode open_status = U_ZERO_ERROR;
  const UCaseMap* case_map = open != nullptr ? open("", 0, &open_status) : nullptr;
};

Result<const Icu*> LoadIcu() {
  static const Icu icu;
  BOOST_OUTCOME_TRY(icu.library.status());
  return &icu;
}

}  // namespace

size_t Utf16Length(std::string_view text) {
  size_t length = 0;
  for (const unsigned char byte : text) length += ((byte & 0xC0) != 0x80 ? 1 : 0) + (byte >= 0xF0 ? 1 : 0);
  return length;
}

std::string Utf16Substring(std::string_view text, size_t begin, size_t end) {
  std::string result;
  for (size_t at = 0; at < end && begin < end && !text.empty();) {
    const char32_t code = TakeCodePoint(text);
    const size_t next = at + (code > 0xFFFF ? 2 : 1);
    if (next > begin) AppendUtf8(result, at >= begin && next <= end ? code : U'?');
    at = next;
  }
  return result;
}

Result<std::string> ConvertCase(std::string_view text, Case to) {
  constexpr size_t kMostGrowth = 3;
  BOOST_OUTCOME_TRY(const Icu* icu, LoadIcu());
  std::string result(std::min<size_t>(text.size() * kMostGrowth + 1, INT32_MAX), '\0');
  UErrorCode status = U_ZERO_ERROR;
  const int32_t size = (to == Case::kLower ? icu->text_to_lower : icu->text_to_upper)(
      icu->case_map, result.data(), static_cast<int32_t>(result.size()), text.data(), static_cast<int32_t>(text.size()),
      &status);
  if (status > U_ZERO_ERROR) return Fail(Errc::kIo, "cannot change the case of a text of {} bytes", text.size());
  result.resize(size);
  return result;
}

Result<char32_t> ConvertCase(char32_t character, Case to) {
  if (character < 0x80) {
    const bool is_letter = (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
    return is_letter ? (character & ~0x20U) | (to == Case::kLower ? 0x20 : 0) : character;
  }
  BOOST_OUTCOME_TRY(const Icu* icu, LoadIcu());
  return static_cast<char32_t>((to == Case::kLower ? icu->to_lower : icu->to_upper)(static_cast<UChar32>(character)));
}

std::string_view JavaTrim(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

std::string JavaString(const Value& value) {
  if (value.IsNull()) return "null";
  if (value.type != Type::kMap) return ToText(value);
  std::string text = "{";
  for (size_t i = 0; i < value.items.size(); i += 2) {
    text += fmt::format("{}{}={}", i == 0 ? "" : ", ", value.items[i].text, JavaString(value.items[i + 1]));
  }
  return text + "}";
}

}  // namespace sengi::pig
