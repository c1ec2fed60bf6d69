#include "pig-lite/grunt/interpreter.h"

#include <algorithm>

#include "base/file.h"
#include "base/text.h"
#include "pig-lite/grunt/commands.h"
#include "pig-lite/grunt/console.h"
#include "pig-lite/parser/limits.h"

namespace sengi::pig {

ExitStatus StatusOfTextError(const Error& error) {
  switch (error.code) {
    case kUndefinedParameter:
      return ExitStatus::kInputOutput;
    case kBadParameterSyntax:
      return ExitStatus::kBadOption;
    case kFailedBackticks:
    case kNotAStatement:
      return ExitStatus::kOther;
    default:
      return ExitStatus::kPigError;
  }
}

Interpreter::Interpreter(Environment& environment, Mode mode)
    : environment(environment),
      catalog(environment),
      session(environment, catalog),
      macros([this](const std::string& name) { return ReadImport(name); }),
      mode(mode) {}

Result<> Interpreter::Run(const std::shared_ptr<const Source>& text) {
  error_status_.reset();
  const auto substituted = parameters.Substitute(text);
  if (!substituted) return Blame(substituted.error(), StatusOfTextError(substituted.error()));
  auto parsed = ParseScript(substituted.value());
  if (!parsed) return Blame(parsed.error(), StatusOfTextError(parsed.error()));
  for (ParsedStatement& next : parsed.value()) {
    BOOST_OUTCOME_TRY(const std::vector<syntax::Statement> statements, macros.Expand(std::move(next), parameters));
    for (const syntax::Statement& statement : statements) {
      if (has_quit) return Ok();
      if (environment.cancelled) return Error{Errc::kCancelled};
      BOOST_OUTCOME_TRY(Execute(statement));
    }
  }
  return Ok();
}

Result<> Interpreter::Execute(const syntax::Statement& statement) {
  if (const auto* command = std::get_if<syntax::Command>(&statement)) return RunCommand(*command);
  if (const auto* define = std::get_if<syntax::Define>(&statement)) return session.Apply(*define);
  const auto& operation = std::get<syntax::Operation>(statement);
  BOOST_OUTCOME_TRY(session.Apply(operation));
  const bool runs_at_once = mode == Mode::kPrompt || !Flag("opt.multiquery", true);
  return runs_at_once && std::holds_alternative<syntax::Store>(operation.body) ? RunWaitingStores() : Ok();
}

Result<> Interpreter::RunCommand(const syntax::Command& command) {
  const CommandRule& rule = RuleOf(command.verb.text);
  if (command.words.size() < rule.least_words || command.words.size() > rule.most_words) {
    const bool too_many = command.words.size() > rule.most_words;
    return Blame(ErrorAt(too_many ? command.words[rule.most_words].where : command.verb.where,
                         too_many ? "this word is one too many" : "this command needs more words",
                         fmt::format("write `{}`", rule.usage)),
                 ExitStatus::kOther);
  }
  if (rule.sees_output) {
    if (mode == Mode::kCheck) return Ok();
    BOOST_OUTCOME_TRY(RunWaitingStores());
  }
  const Result<> outcome = rule.run(*this, command);
  return outcome ? Ok() : Blame(Locate(command.verb.where, outcome.error()), rule.failure);
}

Result<> Interpreter::RunWaitingStores() {
  if (mode == Mode::kCheck || !session.HasWaitingStores()) return Ok();
  BOOST_OUTCOME_TRY(const RunReport report, session.RunStores(ProgressLine().Callback()));
  if (environment.cancelled &&
      std::ranges::all_of(report.outputs, [](const auto& out) { return out.error.has_value(); })) {
    return Error{Errc::kCancelled};
  }
  PrintSummary(report);
  some_job_succeeded_ |= report.some_job_succeeded;
  for (const RunReport::Output& output : report.outputs) (output.error ? some_job_failed_ : some_job_succeeded_) = true;
  if (some_job_failed_ && StopsOnFailure()) return Fail(Errc::kIo, "stopped after the failed job");
  return Ok();
}

Result<> Interpreter::RunNested(const std::shared_ptr<const Source>& text, Parameters own_parameters, bool isolated) {
  if (depth_ == kMaxExpansionDepth) {
    return Fail(Errc::kInvalidArgument, "scripts may run one another {} levels deep at most", kMaxExpansionDepth);
  }
  const Mode outer_mode = mode;
  Session other_session(environment, catalog);
  Macros other_macros([this](const std::string& name) { return ReadImport(name); });
  const auto exchange = [&] {
    std::swap(parameters, own_parameters);
    if (!isolated) return;
    std::swap(session, other_session);
    std::swap(macros, other_macros);
  };
  exchange();
  if (isolated && mode == Mode::kPrompt) mode = Mode::kScript;
  ++depth_;
  Result<> outcome = Run(text);
  if (outcome && isolated) outcome = RunWaitingStores();
  --depth_;
  mode = outer_mode;
  has_quit = false;
  exchange();
  return outcome;
}

ExitStatus Interpreter::StatusOf(const Result<>& outcome) const {
  if (!outcome) {
    return outcome.error().code == Errc::kCancelled ? ExitStatus::kInterrupted
                                                    : error_status_.value_or(ExitStatus::kPigError);
  }
  if (!some_job_failed_) return ExitStatus::kSuccess;
  return some_job_succeeded_ ? ExitStatus::kSomeJobsFailed : ExitStatus::kAllJobsFailed;
}

bool Interpreter::StopsOnFailure() const { return Flag("stop.on.failure", false); }

Result<std::shared_ptr<const Source>> Interpreter::ReadScript(const std::string& name) const {
  BOOST_OUTCOME_TRY(const client::Uri uri, client::Uri::Parse(name));
  Result<std::string> text = Error{};
  if (uri.scheme.empty()) {
    text = ReadWholeFile(name);
  } else {
    BOOST_OUTCOME_TRY(const client::Location file, environment.Resolve(name));
    text = file.file_system->ReadFile(file.path);
  }
  if (!text)
    return Fail(text.error().code, "cannot read the script {}: {}", Printable(name),
                text.error().code == Errc::kNotFound ? "No such file or directory" : text.error().Message());
  return std::make_shared<const Source>(Source{name, std::move(text).value()});
}

Result<std::shared_ptr<const Source>> Interpreter::ReadImport(const std::string& name) const {
  auto script = ReadScript(name);
  if (script || !environment.properties.IsSet("pig.import.search.path")) return script;
  const std::string folders = *environment.properties.Find("pig.import.search.path");
  for (const std::string_view folder : Split(folders, ',')) {
    if (auto found = ReadScript(fmt::format("{}/{}", Trim(folder), name))) return found;
  }
  return script;
}

bool Interpreter::Flag(std::string_view key, bool otherwise) const {
  const std::optional<std::string> value = environment.properties.Find(key);
  return value ? AsciiLower(*value) == "true" : otherwise;
}

Result<> Interpreter::Blame(Result<> outcome, ExitStatus status) {
  if (!outcome && !error_status_) error_status_ = status;
  return outcome;
}

}  // namespace sengi::pig
