#include "pig-lite/parser/lexer.h"

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"

namespace sengi::pig {
namespace {

constexpr size_t kNone = std::string_view::npos;

// clang-format off
constexpr std::string_view kReservedWords[] = {
    "ALL", "AND", "AS", "ASC", "ASSERT", "BAG", "BIGDECIMAL", "BIGINTEGER", "BOOLEAN", "BY", "BYTEARRAY", "CACHE",
    "CASE", "CHARARRAY", "COGROUP", "CROSS", "DATETIME", "DEFINE", "DENSE", "DESC", "DISTINCT", "DOUBLE", "EQ", "FALSE",
    "FILTER", "FLATTEN", "FLOAT", "FOREACH", "FULL", "GENERATE", "GROUP", "GT", "GTE", "IF", "IMPORT", "INNER", "INPUT",
    "INT", "INTO", "INVOKE", "IS", "JOIN", "LEFT", "LIMIT", "LOAD", "LONG", "LT", "LTE", "MAP", "MAPREDUCE", "MATCHES",
    "NATIVE", "NEQ", "NOT", "NULL", "ONSCHEMA", "OR", "ORDER", "OTHERWISE", "OUTER", "OUTPUT", "PARALLEL", "PARTITION",
    "REGISTER", "RETURNS", "RIGHT", "ROLLUP", "SAMPLE", "SHIP", "SPLIT", "STDERR", "STDIN", "STDOUT", "STORE", "STREAM",
    "THROUGH", "TRUE", "TUPLE", "UNION", "USING", "VOID"};
// clang-format on

size_t PrefixLength(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (text.starts_with(prefix)) return prefix.size();
  }
  return 0;
}

size_t SkipWhile(std::string_view text, size_t at, bool (*belongs)(char)) {
  while (at < text.size() && belongs(text[at])) ++at;
  return at;
}

// A comment that never closes is not skipped.
size_t SkipBlanksAndComments(std::string_view text, size_t at, Dashes dashes) {
  while ((at = SkipWhile(text, at, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); })) < text.size()) {
    const std::string_view rest = text.substr(at);
    if (const size_t blank = PrefixLength(rest, {"\u00A0", "\uFEFF"}); blank != 0) {
      at += blank;
    } else if (PrefixLength(rest, {"--", "#!"}) != 0 ||
               (dashes == Dashes::kStartComments && PrefixLength(rest, {"–", "—"}) != 0)) {
      at += std::min(rest.size(), rest.find_first_of("\r\n"));
    } else if (const size_t close = rest.starts_with("/*") ? rest.find("*/", 2) : kNone; close != kNone) {
      at += close + 2;
    } else {
      break;
    }
  }
  return at;
}

size_t WordLength(std::string_view text) {
  size_t end = SkipWhile(text, 0, IsWordCharacter);
  while (text.substr(end).starts_with("::") && end + 2 < text.size() && IsLetter(text[end + 2])) {
    end = SkipWhile(text, end + 2, IsWordCharacter);
  }
  return end;
}

size_t NumberLength(std::string_view text) {
  const auto at = [&](size_t index) { return index < text.size() ? text[index] : '\0'; };
  size_t end = SkipWhile(text, 0, IsDigit);
  if (at(end) == '.' && IsDigit(at(end + 1))) end = SkipWhile(text, end + 1, IsDigit);
  if (at(end) == 'e' || at(end) == 'E') {
    const size_t digits = end + (at(end + 1) == '-' || at(end + 1) == '+' ? 2 : 1);
    if (IsDigit(at(digits))) end = SkipWhile(text, digits, IsDigit);
  }
  return end + PrefixLength(AsciiLower(text.substr(end, 2)), {"bi", "bd", "l", "f"});
}

// A typographic quote closes a string that opened with one, unless it is an apostrophe. It closes a string that opened
// with a plain quote only if no plain one follows on that line.
size_t StringLength(std::string_view text) {
  const bool plain = text.front() == '\'';
  size_t typographic_end = kNone;
  for (size_t at = QuoteLength(text); at < text.size(); ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '\'') {
      return at + 1;
    } else if (text[at] == '\n' && typographic_end != kNone) {
      break;
    } else if (const size_t quote = QuoteLength(text.substr(at)); quote != 0 && typographic_end == kNone) {
      if (at + quote < text.size() && IsLetter(text[at + quote])) continue;
      typographic_end = at + quote;
      if (!plain) break;
    }
  }
  return typographic_end;
}

std::optional<char32_t> TakeUnicodeEscape(std::string_view& text) {
  if (!text.starts_with("\\u") || text.size() < 6) return std::nullopt;
  const std::optional<uint32_t> unit = ParseInteger<uint32_t>(text.substr(2, 4), 16);
  if (unit) text.remove_prefix(6);
  return unit;
}

}  // namespace

bool Token::Is(std::string_view spelling) const {
  if (kind != TokenKind::kWord) return kind == TokenKind::kSymbol && text == spelling;
  return std::ranges::equal(text, spelling, {}, [](char c) { return IsLetter(c) ? static_cast<char>(c & ~0x20) : c; });
}

Token Lex(std::string_view text, size_t offset, Dashes dashes) {
  offset = SkipBlanksAndComments(text, offset, dashes);
  const std::string_view rest = text.substr(offset);
  const auto token = [&](TokenKind kind, size_t length) {
    return Token{length == kNone ? TokenKind::kUnclosed : kind, offset, rest.substr(0, length)};
  };
  if (rest.empty()) return token(TokenKind::kEnd, 0);
  const char first = rest.front();
  const bool digit_follows = rest.size() > 1 && IsDigit(rest[1]);
  if (IsLetter(first)) return token(TokenKind::kWord, WordLength(rest));
  if (IsDigit(first) || (first == '.' && digit_follows)) return token(TokenKind::kNumber, NumberLength(rest));
  if (first == '$' && digit_follows) return token(TokenKind::kPosition, SkipWhile(rest, 1, IsDigit));
  if (QuoteLength(rest) != 0) return token(TokenKind::kString, StringLength(rest));
  if (first == '`') {
    const size_t close = rest.find('`', 1);
    return token(TokenKind::kBackticks, close == kNone ? kNone : close + 1);
  }
  if (rest.starts_with("/*")) return token(TokenKind::kUnclosed, kNone);
  if (rest.starts_with("${")) {
    const size_t end = SkipWhile(rest, 2, IsWordCharacter);
    if (rest.substr(end).starts_with('}')) return token(TokenKind::kOther, end + 1);
  }
  if (PrefixLength(rest, {"==", "!=", "<=", ">=", "=>", ".."}) != 0) return token(TokenKind::kSymbol, 2);
  if (std::string_view(";(){}[]#=,./%+-?@&*:$<>").find(first) != kNone) return token(TokenKind::kSymbol, 1);
  return token(TokenKind::kOther, SkipWhile(rest, 1, IsUtf8Continuation));
}

Token LexAfter(std::string_view text, const Token& previous) {
  const bool between_statements = previous.Is(";") || previous.Is("{");
  return Lex(text, previous.End(), between_statements ? Dashes::kStartComments : Dashes::kAreTokens);
}

size_t QuoteLength(std::string_view text) { return PrefixLength(text, {"'", "‘", "’", "′"}); }

std::string_view WithoutQuotes(std::string_view token) {
  token.remove_prefix(QuoteLength(token));
  token.remove_suffix(token.ends_with('\'') ? 1 : std::string_view("’").size());
  return token;
}

Result<std::string> Unescape(std::string_view text) {
  constexpr std::string_view kEscapes = "ntrbf\\'";
  constexpr std::string_view kMeanings = "\n\t\r\b\f\\'";
  std::string result;
  while (!text.empty()) {
    if (text.front() != '\\') {
      result += text.front();
      text.remove_prefix(1);
    } else if (std::optional<char32_t> code = TakeUnicodeEscape(text)) {
      std::string_view after = text;
      const std::optional<char32_t> low = TakeUnicodeEscape(after);
      if ((*code & 0xFC00) == 0xD800 && low && (*low & 0xFC00) == 0xDC00) {
        code = 0x10000 + ((*code & 0x3FF) << 10) + (*low & 0x3FF);
        text = after;
      }
      AppendUtf8(result, *code);
    } else if (const size_t index = text.size() > 1 ? kEscapes.find(text[1]) : kNone; index != kNone) {
      result += kMeanings[index];
      text.remove_prefix(2);
    } else {
      return Fail(Errc::kInvalidArgument, "`{0}` is not an escape in Pig Latin: write `\\{0}` to pass the backslash on",
                  text.substr(0, SkipWhile(text, 2, IsUtf8Continuation)));
    }
  }
  return result;
}

std::span<const std::string_view> ReservedWords() { return kReservedWords; }

bool IsReserved(const Token& token) {
  return std::ranges::any_of(kReservedWords, [&](std::string_view word) { return token.Is(word); });
}

}  // namespace sengi::pig
