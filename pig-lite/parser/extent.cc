#include "pig-lite/parser/extent.h"

#include <algorithm>

#include "base/text.h"

namespace sengi::pig {
namespace {

// clang-format off
constexpr std::string_view kVerbs[] = {
    "aliases", "cat", "cd", "clear", "copyfromlocal", "copytolocal", "cp", "describe", "dump", "exec", "exit",
    "explain", "fs", "help", "history", "illustrate", "kill", "ls", "mkdir", "mv", "pwd", "quit", "register", "rm",
    "rmf", "run", "set", "sh", "sql"};
// clang-format on
constexpr std::pair<std::string_view, std::string_view> kShortVerbs[] = {
    {"\\d", "dump"}, {"\\de", "describe"}, {"\\e", "explain"}, {"\\i", "illustrate"}, {"\\q", "quit"}};
constexpr std::string_view kWordEnds = " \t\r\n;";

size_t WordEnd(std::string_view text, size_t at) { return std::min(text.size(), text.find_first_of(kWordEnds, at)); }

// A macro's body or a FOREACH's block ends its statement; the braces of a bag or a schema do not.
Extent LatinExtent(std::string_view text, Token token) {
  Extent extent{.kind = Extent::Kind::kLatin, .begin = token.offset};
  int parentheses = 0;
  int braces = 0;
  bool block_may_open = true;
  bool in_block = false;
  for (; token.kind != TokenKind::kEnd; token = LexAfter(text, token)) {
    const bool outermost = parentheses <= 0 && braces == 0;
    if (token.Is("(") || token.Is(")")) parentheses += token.Is("(") ? 1 : -1;
    if (outermost && (token.Is("GENERATE") || token.Is("AS") || token.Is("BY"))) block_may_open = false;
    if (outermost && token.Is("RETURNS")) extent.kind = Extent::Kind::kMacro;
    if (token.Is("{") && braces++ == 0) in_block = block_may_open;
    if (token.Is("}") && braces > 0) --braces;
    const bool closes_block = token.Is("}") && braces == 0 && in_block && parentheses <= 0;
    if (closes_block || (token.Is(";") && (braces == 0 || !in_block))) {
      extent.end = token.End();
      return extent;
    }
  }
  extent.end = text.size();
  extent.complete = false;
  return extent;
}

}  // namespace

Extent FindStatement(std::string_view text, size_t offset) {
  const Token first = Lex(text, offset, Dashes::kStartComments);
  if (first.kind == TokenKind::kEnd) return {.begin = text.size(), .end = text.size()};
  constexpr size_t kLongestVerb = 16;
  const std::string_view start = text.substr(first.offset, kLongestVerb);
  const std::string word = AsciiLower(start.substr(0, WordEnd(start, 0)));
  const bool directive = word == "%declare" || word == "%default";
  if (!directive && VerbOf(word).empty()) return LatinExtent(text, first);
  const std::vector<Token> words = CommandWords(text, first.offset);
  // A verb is not reserved: `set = LOAD ...`.
  if (words.size() > 1 && (words[1].text.starts_with('=') || words[1].text.starts_with(','))) {
    return LatinExtent(text, first);
  }
  return {directive ? Extent::Kind::kDirective : Extent::Kind::kCommand, first.offset, words.back().End()};
}

std::vector<Token> CommandWords(std::string_view text, size_t offset) {
  std::vector<Token> words;
  while (true) {
    offset = std::min(text.size(), text.find_first_not_of(" \t", offset));
    const std::string_view rest = text.substr(offset);
    if (rest.empty() || kWordEnds.find(rest.front()) != std::string_view::npos) break;
    if (rest.starts_with("--") || rest.starts_with("/* ") || rest.starts_with("– ")) break;
    Token word{TokenKind::kWord, offset, rest.substr(0, WordEnd(rest, 0))};
    if (QuoteLength(rest) != 0 || rest.front() == '`') {
      const Token quoted = Lex(text, offset);
      const bool fits = quoted.kind != TokenKind::kUnclosed && quoted.text.find('\n') == std::string_view::npos;
      if (fits && WordEnd(text, quoted.End()) == quoted.End()) word = quoted;
    }
    words.push_back(word);
    offset = word.End();
  }
  return words;
}

std::span<const std::string_view> CommandVerbs() { return kVerbs; }

std::string_view VerbOf(std::string_view word) {
  const std::string lower = AsciiLower(word);
  for (const auto& [form, verb] : kShortVerbs) {
    if (form == lower) return verb;
  }
  const auto* found = std::ranges::find(kVerbs, lower);
  return found == std::end(kVerbs) ? std::string_view() : *found;
}

}  // namespace sengi::pig
