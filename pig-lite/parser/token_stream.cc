#include "pig-lite/parser/token_stream.h"

#include "base/text.h"
#include "pig-lite/parser/limits.h"

namespace sengi::pig {
namespace {

// Habits from other languages and from web pages.
constexpr std::pair<std::string_view, std::string_view> kHintsByToken[] = {
    {"\"", "strings take single quotes: 'text'"},
    {"“", "strings take single quotes: 'text'"},
    {"”", "strings take single quotes: 'text'"},
    {"=", "to compare, write `==`"},
    {"!", "write NOT, or `!=` to compare"},
    {"&", "write AND"},
    {"|", "write OR; to join strings, use CONCAT"},
    {"–", "write `-` for a minus, or `--` to start a comment"},
    {"—", "write `--` to start a comment"},
    {"_", "a name starts with a letter"},
    {"?", "a conditional needs parentheses: (condition ? a : b)"},
    {"where", "write FILTER relation BY condition"},
    {"like", "write MATCHES with a regular expression, such as '.*text.*'"},
    {"between", "write x >= low AND x <= high"},
    {"on", "write JOIN a BY key, b BY key"},
};

std::string_view HintFor(const Token& token) {
  const std::string lower = AsciiLower(token.text);
  for (const auto& [text, hint] : kHintsByToken) {
    if (text == lower) return hint;
  }
  return {};
}

}  // namespace

TokenStream::Nesting::Nesting(TokenStream& tokens) : tokens_(tokens) {
  if (++tokens.depth_ > kMaxNesting) tokens.FailTooDeep(tokens.Where(tokens.Peek()));
}

TokenStream::TokenStream(std::shared_ptr<const Source> source, size_t begin, size_t end, AliasMask* mask)
    : source_(std::move(source)),
      text_(std::string_view(source_->text).substr(0, end)),
      mask_(mask),
      taken_{.offset = begin} {}

Token TokenStream::Peek(size_t ahead) {
  if (error_) return {.offset = taken_.End()};
  while (ahead_.size() <= ahead) ahead_.push_back(LexAfter(text_, ahead_.empty() ? taken_ : ahead_.back()));
  return ahead_[ahead];
}

Token TokenStream::Take() {
  const Token token = Peek();
  if (token.kind != TokenKind::kEnd) {
    taken_ = token;
    ahead_.pop_front();
  }
  return token;
}

bool TokenStream::TakeIf(std::string_view spelling) {
  if (!Peek().Is(spelling)) return false;
  Take();
  return true;
}

void TokenStream::Expect(std::string_view spelling, std::string_view hint) {
  if (TakeIf(spelling) || error_) return;
  const std::string wanted[] = {std::string(spelling)};
  const std::string guess = IsLetter(spelling.front()) ? DidYouMean(Peek().text, wanted) : "";
  FailExpecting(fmt::format("`{}`", spelling), guess.empty() ? hint : guess);
}

bool TokenStream::NameIsAt(size_t ahead) { return Peek(ahead).kind == TokenKind::kWord && !IsReserved(Peek(ahead)); }

syntax::Name TokenStream::TakeName(std::string_view what) {
  const Token token = Peek();
  if (NameIsAt()) return {std::string(Take().text), Where(token)};
  if (token.kind == TokenKind::kWord) {
    FailExpecting(what, fmt::format("`{}` is a reserved word, so it cannot be a name", token.text));
  }
  FailExpecting(what);
  return {};
}

syntax::Name TokenStream::TakeString(std::string_view what, bool may_span_lines) {
  const Token token = Peek();
  if (token.kind != TokenKind::kString) {
    FailExpecting(fmt::format("{} in single quotes", what));
    return {};
  }
  Take();
  if (!may_span_lines && token.text.find('\n') != std::string_view::npos) {
    Fail(Where(token), "this string is not closed on its line", "add the closing quote");
  }
  Result<std::string> text = Unescape(WithoutQuotes(token.text));
  if (text) return {std::move(text).value(), Where(token)};
  Fail(Where(token), text.error().Message());
  return {};
}

uint32_t TokenStream::TakeCount(std::string_view what) {
  const std::optional<int32_t> count = ParseInteger<int32_t>(Peek().text);
  if (!count) FailExpecting(what);
  Take();
  return count.value_or(0);
}

syntax::Name TokenStream::AsRelation(syntax::Name name) const {
  if (mask_ != nullptr && !name.text.empty()) name.text = mask_->Relation(name.text);
  return name;
}

std::string TokenStream::AsField(std::string_view name) const {
  return mask_ != nullptr ? mask_->Field(name) : std::string(name);
}

Location TokenStream::Where(const Token& token) const {
  if (token.kind == TokenKind::kEnd) return {source_, static_cast<uint32_t>(taken_.End()), 0};
  return {source_, static_cast<uint32_t>(token.offset), static_cast<uint32_t>(token.text.size())};
}

Location TokenStream::Since(const Token& first) const {
  const size_t end = std::max(first.offset, taken_.End());
  return {source_, static_cast<uint32_t>(first.offset), static_cast<uint32_t>(end - first.offset)};
}

void TokenStream::Fail(const Location& where, std::string_view message, std::string_view hint) {
  if (!error_) error_ = ErrorAt(where, message, hint);
}

void TokenStream::FailExpecting(std::string_view what, std::string_view hint) {
  constexpr size_t kLongestShown = 40;
  const Token token = Peek();
  const bool on_later_line = text_.substr(0, token.offset).find('\n', taken_.End()) != std::string_view::npos;
  if (token.kind == TokenKind::kUnclosed) {
    Fail(Where(token), fmt::format("this {} is never closed", token.text.starts_with('/') ? "comment" : "quote"));
  } else if (what == "`;`" && (token.kind == TokenKind::kEnd || (on_later_line && token.kind == TokenKind::kWord))) {
    Fail(Where({}), "expected `;` at the end of the statement", "add the semicolon");
  } else if (token.kind == TokenKind::kEnd) {
    Fail(Where(token), fmt::format("expected {}, but the text ends here", what), hint);
  } else {
    Fail(Where(token), fmt::format("expected {}, found `{}`", what, Printable(token.text.substr(0, kLongestShown))),
         HintFor(token).empty() ? hint : HintFor(token));
  }
}

void TokenStream::FailUnsupported(const Location& where, std::string_view feature) {
  Fail(where, fmt::format("{} needs Apache Pig's own engine", feature), kApachePigHint);
}

void TokenStream::FailTooDeep(const Location& where) {
  Fail(where, fmt::format("this is nested more than {} levels deep", kMaxNesting), "split it into several statements");
}

void TokenStream::CountRepeatedNodes(const Location& where, size_t count) {
  repeated_nodes_ += count;
  if (repeated_nodes_ <= kMaxRepeatedNodes) return;
  Fail(where, fmt::format("CASE repeats this for each WHEN, which makes more than {} terms", kMaxRepeatedNodes),
       "compute it in an earlier FOREACH");
}

Result<> TokenStream::Finish() const {
  if (error_) return *error_;
  return Ok();
}

}  // namespace sengi::pig
