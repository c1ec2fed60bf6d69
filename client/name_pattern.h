#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace sengi::client {

// A glob for one path component. Matching takes time in proportion to the pattern times the name, whatever they are.
class NamePattern {
 public:
  // kIllegalArgument if it is malformed.
  static Result<NamePattern> Parse(std::string_view text);

  [[nodiscard]] bool Matches(std::string_view name) const;

 private:
  struct Term;
  using Sequence = std::vector<Term>;
  struct Term {
    enum class Kind : uint8_t { kText, kAnyText, kOneOf, kNoneOf, kChoice };

    Kind kind = Kind::kText;
    std::string text;
    // Of characters, each as its UTF-8 bytes, which sort as the code points do.
    std::vector<std::pair<std::string, std::string>> ranges;
    std::vector<Sequence> choices;
  };
  class Parser;
  // For each offset in a name, whether the terms so far can end there.
  using Ends = std::string;

  static Ends Advance(const Sequence& terms, std::string_view name, Ends ends);
  static Ends Advance(const Term& term, std::string_view name, const Ends& starts);

  Sequence terms_;
};

}  // namespace sengi::client
