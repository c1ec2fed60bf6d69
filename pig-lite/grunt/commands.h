#pragma once

#include <string_view>

#include "pig-lite/grunt/exit_status.h"
#include "pig-lite/parser/syntax.h"

namespace sengi::pig {

class Interpreter;

struct CommandRule {
  std::string_view verb;
  std::string_view usage;
  std::string_view help;
  size_t least_words;
  size_t most_words;
  Result<> (*run)(Interpreter&, const syntax::Command&);
  // Waiting STOREs run before such a command, and -check skips it.
  bool sees_output = true;
  ExitStatus failure = ExitStatus::kInputOutput;
};

// Each verb of parser/extent.h has one.
const CommandRule& RuleOf(std::string_view verb);

}  // namespace sengi::pig
