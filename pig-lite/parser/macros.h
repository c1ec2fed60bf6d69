#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "pig-lite/parser/parameters.h"
#include "pig-lite/parser/parse_script.h"

namespace sengi::pig {

// Keeps a session's macros, and turns calls and IMPORTs into plain statements.
class Macros {
 public:
  using ReadImport = std::function<Result<std::shared_ptr<const Source>>(const std::string& path)>;

  explicit Macros(ReadImport read_import) : read_import_(std::move(read_import)) {}

  Result<std::vector<syntax::Statement>> Expand(ParsedStatement statement, Parameters& parameters);

  // The script without definitions and imports, and with each call replaced by its body. Nothing if it has no macros.
  Result<std::optional<std::string>> ExpandToText(const std::shared_ptr<const Source>& script, Parameters& parameters);

 private:
  struct Macro {
    MacroDefinition definition;
    size_t calls = 0;
    bool expanding = false;
  };
  struct Scope {
    Parameters& parameters;
    AliasMask* mask;
    size_t depth;
    std::vector<syntax::Statement>& out;
    std::string* text = nullptr;  // If set, it gets the statements' text.
  };

  Result<> Expand(ParsedStatement statement, const Scope& scope);
  Result<> ExpandText(const std::shared_ptr<const Source>& text, const Scope& scope);
  Result<> ExpandSubstituted(const std::shared_ptr<const Source>& source, const Scope& scope);
  Result<> Add(MacroDefinition definition, const Scope& scope);
  Result<> Call(const MacroCall& call, const Scope& scope);
  Result<> Include(const Import& import, const Scope& scope);
  [[nodiscard]] Error Unknown(const MacroCall& call) const;

  ReadImport read_import_;
  std::map<std::string, Macro> macros_;
  std::set<std::string> imported_;
  size_t expansions_ = 0;
  size_t expanded_bytes_ = 0;
};

}  // namespace sengi::pig
