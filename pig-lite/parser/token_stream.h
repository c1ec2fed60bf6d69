#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "pig-lite/parser/alias_mask.h"
#include "pig-lite/parser/lexer.h"
#include "pig-lite/parser/syntax.h"

namespace sengi::pig {

// The tokens of one statement. It keeps the first error and from then on gives only kEnd, so the parsing functions
// unwind by themselves and their caller asks Finish() whether the tree is good.
class TokenStream {
 public:
  // Counts one level of recursion while it lives.
  class Nesting {
   public:
    explicit Nesting(TokenStream& tokens);
    Nesting(const Nesting&) = delete;
    ~Nesting() { --tokens_.depth_; }

   private:
    TokenStream& tokens_;
  };

  TokenStream(std::shared_ptr<const Source> source, size_t begin, size_t end, AliasMask* mask = nullptr);

  Token Peek(size_t ahead = 0);
  Token Take();
  bool TakeIf(std::string_view spelling);
  void Expect(std::string_view spelling, std::string_view hint = {});

  // Whether the token is a word that is not reserved.
  bool NameIsAt(size_t ahead = 0);
  // `what` says what the grammar wants here, as in "a field's name".
  syntax::Name TakeName(std::string_view what);
  syntax::Name TakeString(std::string_view what, bool may_span_lines = false);
  uint32_t TakeCount(std::string_view what);
  // These two apply a macro's mask.
  [[nodiscard]] syntax::Name AsRelation(syntax::Name name) const;
  [[nodiscard]] std::string AsField(std::string_view name) const;

  [[nodiscard]] Location Where(const Token& token) const;
  // From `first` to the last token taken.
  [[nodiscard]] Location Since(const Token& first) const;

  void Fail(const Location& where, std::string_view message, std::string_view hint = {});
  void FailExpecting(std::string_view what, std::string_view hint = {});
  // For what only Apache Pig can run.
  void FailUnsupported(const Location& where, std::string_view feature);
  void FailTooDeep(const Location& where);
  void CountRepeatedNodes(const Location& where, size_t count);
  [[nodiscard]] Result<> Finish() const;

 private:
  std::shared_ptr<const Source> source_;
  std::string_view text_;
  AliasMask* mask_;
  std::deque<Token> ahead_;
  Token taken_;
  size_t depth_ = 0;
  size_t repeated_nodes_ = 0;
  std::optional<Error> error_;
};

}  // namespace sengi::pig
