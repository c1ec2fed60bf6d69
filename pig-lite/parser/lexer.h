#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"

namespace sengi::pig {

enum class TokenKind : uint8_t {
  kEnd,
  kWord,
  kNumber,
  kString,
  kBackticks,
  kPosition,  // $0
  kSymbol,
  kUnclosed,  // A string, command or comment that runs to the end of the text.
  kOther,     // Not Pig Latin, as yet: ${name}, a double quote.
};

struct Token {
  TokenKind kind = TokenKind::kEnd;
  size_t offset = 0;
  std::string_view text{};

  [[nodiscard]] size_t End() const { return offset + text.size(); }
  // Whether this is the symbol, or in any case the word, that `spelling` gives in capitals.
  [[nodiscard]] bool Is(std::string_view spelling) const;
};

// Where a dash of a web page, in place of `--`, starts a comment. Within a statement it might be a minus.
enum class Dashes : uint8_t { kStartComments, kAreTokens };

// The first token at or after `offset`. It never fails, so text with parameters in it can be scanned too.
Token Lex(std::string_view text, size_t offset, Dashes dashes = Dashes::kAreTokens);
Token LexAfter(std::string_view text, const Token& previous);

// The length of the plain or typographic single quote that `text` starts with, or 0.
size_t QuoteLength(std::string_view text);
// A kString token's text between its quotes.
std::string_view WithoutQuotes(std::string_view token);
Result<std::string> Unescape(std::string_view text);

inline bool IsDigit(char c) { return c >= '0' && c <= '9'; }
inline bool IsLetter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
inline bool IsWordCharacter(char c) { return IsLetter(c) || IsDigit(c) || c == '_'; }

// The words that cannot be names, in capitals.
std::span<const std::string_view> ReservedWords();
bool IsReserved(const Token& token);

}  // namespace sengi::pig
