#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pig-lite/execution/session.h"
#include "pig-lite/functions/script_catalog.h"
#include "pig-lite/grunt/exit_status.h"
#include "pig-lite/parser/macros.h"

namespace sengi::pig {

// Carries out statements in order. In a script STOREs wait, so that they share their work, until the end or a command
// that might look at their output. At the prompt each runs at once.
class Interpreter {
 public:
  enum class Mode : uint8_t { kScript, kPrompt, kCheck };

  Interpreter(Environment& environment, Mode mode);

  // Parses all of the text before it runs any. STOREs may be left waiting.
  Result<> Run(const std::shared_ptr<const Source>& text);
  // A failed job is an error only under stop.on.failure; otherwise it shows in JobStatus.
  Result<> RunWaitingStores();
  // `run` shares the caller's aliases; an isolated script, as `exec` starts, has its own.
  Result<> RunNested(const std::shared_ptr<const Source>& text, Parameters parameters, bool isolated);

  // The status for the error that ended a script, or for its jobs if none did.
  [[nodiscard]] ExitStatus StatusOf(const Result<>& outcome) const;
  [[nodiscard]] bool StopsOnFailure() const;

  // On the local disk, unless the name is a URI.
  [[nodiscard]] Result<std::shared_ptr<const Source>> ReadScript(const std::string& name) const;

  Environment& environment;
  ScriptCatalog catalog;
  Session session;
  Parameters parameters;
  Macros macros;
  Mode mode;
  bool has_quit = false;
  std::vector<std::string> history;

 private:
  Result<> Execute(const syntax::Statement& statement);
  Result<> RunCommand(const syntax::Command& command);
  [[nodiscard]] Result<std::shared_ptr<const Source>> ReadImport(const std::string& name) const;
  [[nodiscard]] bool Flag(std::string_view key, bool otherwise) const;
  // Notes the status that `outcome` calls for, if it is the first error.
  Result<> Blame(Result<> outcome, ExitStatus status);

  size_t depth_ = 0;
  bool some_job_succeeded_ = false;
  bool some_job_failed_ = false;
  std::optional<ExitStatus> error_status_;
};

// For an error from Parameters or ParseScript.
ExitStatus StatusOfTextError(const Error& error);

}  // namespace sengi::pig
