#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pig-lite/parser/lexer.h"

// Finds where statements end without parsing them, for the parameters and the prompt.
namespace sengi::pig {

struct Extent {
  enum class Kind : uint8_t { kNothing, kDirective, kCommand, kMacro, kLatin };

  Kind kind = Kind::kNothing;  // kNothing: only blanks and comments are left.
  size_t begin = 0;
  size_t end = 0;
  bool complete = true;  // If not, the text ended first.
};

// The first statement at or after `offset`.
Extent FindStatement(std::string_view text, size_t offset);

// A command's or a directive's words, which end at a line end, a semicolon or a comment. Each is a kString, a
// kBackticks or a kWord of any characters.
std::vector<Token> CommandWords(std::string_view text, size_t offset);

// Grunt's commands, in lower case.
std::span<const std::string_view> CommandVerbs();
// The verb that `word` is or stands for, or nothing.
std::string_view VerbOf(std::string_view word);

}  // namespace sengi::pig
