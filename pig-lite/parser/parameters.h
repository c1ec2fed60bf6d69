#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"
#include "pig-lite/parser/diagnostic.h"

namespace sengi::pig {

// Apache Pig gives each of these its own exit status.
inline constexpr Errc kUndefinedParameter = Errc::kNotFound;
inline constexpr Errc kBadParameterSyntax = Errc::kInvalidPath;
inline constexpr Errc kFailedBackticks = Errc::kServiceFailed;

// A quoted value's text, in which a backslash escapes that quote and nothing else.
std::string WithoutEscapesOf(char quote, std::string_view text);

// The values of $name, which are put into a script's text before it is parsed.
class Parameters {
 public:
  // Lines of `name = value`, from -param or a parameter file. A later one wins.
  Result<> AddDefinitions(const std::shared_ptr<const Source>& source);
  void Set(std::string name, std::string value);

  // Runs the %declare and %default lines and replaces parameters, except in comments and in macros' definitions.
  // Lines keep their numbers.
  Result<std::shared_ptr<const Source>> Substitute(const std::shared_ptr<const Source>& source);

 private:
  Result<> Replace(const Location& stretch, std::string& out) const;
  // `value` starts at the value and runs to the end of the text. Returns the offset after it.
  Result<size_t> Define(std::string_view name, const Location& value, bool in_script, bool overwrite);
  Result<size_t> RunDirective(const Location& directive);

  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace sengi::pig
