#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "base/result.h"
#include "pig-lite/parser/alias_mask.h"
#include "pig-lite/parser/syntax.h"

namespace sengi::pig {

struct MacroDefinition {
  syntax::Name name;
  std::vector<std::string> parameters{};
  std::vector<std::string> results{};
  Location body{};  // Between the braces.
};

struct MacroCall {
  syntax::Name name;
  std::vector<std::string> arguments{};
  std::vector<std::string> results{};
};

struct Import {
  syntax::Name path;
};

// A statement before macros are expanded; see macros.h.
struct ParsedStatement {
  using Meaning = std::variant<syntax::Statement, MacroDefinition, MacroCall, Import>;
  Meaning meaning;
  Location where;
};

// Text that is no statement at all, or whose last statement does not end, has a status of its own in Apache Pig.
inline constexpr Errc kNotAStatement = Errc::kIllegalArgument;

// Parses text whose parameters are replaced. `mask` is given for a macro's expansion.
Result<std::vector<ParsedStatement>> ParseScript(const std::shared_ptr<const Source>& source,
                                                 AliasMask* mask = nullptr);

}  // namespace sengi::pig
