#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pig-lite/data/environment.h"
#include "pig-lite/planner/catalog.h"

namespace sengi::pig {

class Builtins;
class UserFunctions;

// The built-in functions and formats, and whatever a session registers.
class ScriptCatalog : public Catalog {
 public:
  explicit ScriptCatalog(const Environment& environment);
  ~ScriptCatalog() override;

  Result<> RegisterJar(const std::string& path);
  Result<> RegisterScript(const std::string& path, const std::string& language, const std::string& prefix);

  // Of the functions and formats.
  [[nodiscard]] std::vector<std::string> Names() const;

  Result<BoundFunction> BindFunction(const syntax::FunctionSpec& spec, std::span<const Argument> arguments) override;
  Result<BoundFunction> BindMatches(std::span<const Argument> arguments) override;
  Result<std::shared_ptr<Loader>> MakeLoader(const syntax::FunctionSpec& spec) override;
  Result<std::shared_ptr<Storer>> MakeStorer(const syntax::FunctionSpec& spec) override;
  Result<std::shared_ptr<StreamRunner>> MakeStream(const syntax::StreamCommand& command) override;

 private:
  const Environment& environment_;
  std::unique_ptr<Builtins> builtins_;
  std::unique_ptr<UserFunctions> user_functions_;
};

}  // namespace sengi::pig
