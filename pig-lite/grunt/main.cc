#include <unistd.h>

#include <csignal>

#include "base/account.h"
#include "base/child_process.h"
#include "base/locations.h"
#include "base/version.h"
#include "pig-lite/functions/time_zone.h"
#include "pig-lite/grunt/console.h"
#include "pig-lite/grunt/interpreter.h"
#include "pig-lite/grunt/options.h"
#include "pig-lite/grunt/prompt.h"
#include "pig-lite/grunt/settings.h"

namespace sengi::pig {
namespace {

using Action = Options::Action;

std::atomic<bool>* cancelled = nullptr;

// The first Ctrl-C lets the job clean up. If that takes too long, the second ends the program.
void Cancel(int number) {
  if (cancelled->exchange(true)) _exit(128 + number);
}

void CancelOn(int signal_number) {
  struct sigaction action{};
  action.sa_handler = Cancel;
  sigaction(signal_number, &action, nullptr);
}

ExitStatus Report(const Error& error, ExitStatus status) {
  PrintError(error);
  return status;
}

ExitStatus Print(std::string_view text) { return PrintResult(text) ? ExitStatus::kSuccess : ExitStatus::kInputOutput; }

ExitStatus HandOver(std::string_view command, std::span<const std::string> words) {
  std::vector<std::string> arguments = {InstallDirectory() / "libexec/sengi-pig-java", std::string(command)};
  for (const std::string& word : words) {
    if (word != "-apache" && word != "--apache") arguments.push_back(word);
  }
  return Report(Execute(arguments), ExitStatus::kOther);
}

Result<> DefineParameters(const Options& options, Interpreter& pig) {
  for (const std::string& name : options.parameter_files) {
    BOOST_OUTCOME_TRY(const auto file, pig.ReadScript(name));
    BOOST_OUTCOME_TRY(pig.parameters.AddDefinitions(file));
  }
  for (const std::string& definition : options.parameters) {
    BOOST_OUTCOME_TRY(pig.parameters.AddDefinitions(std::make_shared<const Source>(Source{"-param", definition})));
  }
  return Ok();
}

Result<> WriteBeside(Interpreter& pig, const Source& script, std::string_view suffix, std::string_view text) {
  BOOST_OUTCOME_TRY(const client::Location file,
                    pig.environment.files.Resolve({.scheme = "file", .path = script.name + std::string(suffix)}));
  BOOST_OUTCOME_TRY(file.file_system->WriteFile(file.path, text, {.overwrite = true}));
  PrintNote(fmt::format("Dry run completed. The script is at {}{}", script.name, suffix));
  return Ok();
}

Result<> DryRun(Interpreter& pig, const std::shared_ptr<const Source>& script) {
  BOOST_OUTCOME_TRY(const auto substituted, pig.parameters.Substitute(script));
  BOOST_OUTCOME_TRY(WriteBeside(pig, *script, ".substituted", substituted->text));
  BOOST_OUTCOME_TRY(const std::optional<std::string> expanded, pig.macros.ExpandToText(substituted, pig.parameters));
  return expanded ? WriteBeside(pig, *script, ".expanded", *expanded) : Ok();
}

Result<> RunBootup(Interpreter& pig) {
  const std::string name =
      pig.environment.properties.Find("pig.load.default.statements").value_or(HomeDirectory() + "/.pigbootup");
  const auto script = pig.ReadScript(name);
  return script ? pig.Run(script.value()) : Ok();
}

ExitStatus RunScript(const Options& options, Interpreter& pig) {
  const Result<std::shared_ptr<const Source>> script =
      options.script_text ? std::make_shared<const Source>(Source{"-e", *options.script_text + ";"})
                          : pig.ReadScript(*options.script_file);
  if (!script) return Report(script.error(), ExitStatus::kInputOutput);
  if (options.action == Action::kDryRun) {
    const Result<> outcome = DryRun(pig, script.value());
    return outcome ? ExitStatus::kSuccess : Report(outcome.error(), StatusOfTextError(outcome.error()));
  }
  CancelOn(SIGTERM);
  Result<> outcome = pig.Run(script.value());
  if (outcome) outcome = pig.RunWaitingStores();
  if (!outcome) PrintError(outcome.error());
  if (outcome && options.action == Action::kCheck) PrintNote(script.value()->name + " syntax OK");
  return pig.StatusOf(outcome);
}

ExitStatus Run(const Options& options, const Settings& settings) {
  client::Context files(settings.properties);
  Environment environment{files, settings.properties, settings.part_naming};
  cancelled = &environment.cancelled;
  CancelOn(SIGINT);
  (void)std::signal(SIGPIPE, SIG_IGN);
  if (const std::optional<std::string> zone = environment.properties.Find(kDefaultZoneKey)) {
    if (const Result<> set = SetDefaultZone(*zone); !set) return Report(set.error(), ExitStatus::kIllegalArguments);
  }

  using Mode = Interpreter::Mode;
  const bool has_script = options.script_text || options.script_file.value_or("-") != "-";
  if (!has_script && options.action != Action::kRun) {
    return Report({Errc::kInvalidArgument, "-check and -dryrun need a script"}, ExitStatus::kIllegalArguments);
  }
  const Mode script_mode = options.action == Action::kRun ? Mode::kScript : Mode::kCheck;
  Interpreter pig(environment, has_script ? script_mode : Mode::kPrompt);
  if (const Result<> defined = DefineParameters(options, pig); !defined) {
    return Report(defined.error(), StatusOfTextError(defined.error()));
  }
  Result<> outcome = RunBootup(pig);
  if (outcome && has_script) return RunScript(options, pig);
  if (outcome) outcome = RunPrompt(pig);
  return outcome ? ExitStatus::kSuccess : Report(outcome.error(), pig.StatusOf(outcome));
}

ExitStatus Main(std::span<const std::string> words) {
  const Result<Options> options = ParseOptions(words);
  if (!options) return Report(options.error(), ExitStatus::kBadOption);
  const std::string version = fmt::format("Sengi pig-lite {}, compatible with Apache Pig version 0.18.0\n", kVersion);
  switch (options.value().action) {
    case Action::kHelp:
      return Print(version + "\n" + Usage());
    case Action::kVersion:
      return Print(version);
    case Action::kClassPath:
      return HandOver("classpath", {});
    case Action::kApache:
      return HandOver("pig", words);
    default:
      break;
  }
  const Result<Settings> settings = LoadSettings(options.value());
  if (!settings) return Report(settings.error(), ExitStatus::kIllegalArguments);
  return Run(options.value(), settings.value());
}

}  // namespace
}  // namespace sengi::pig

int main(int count, char** arguments) {
  const std::vector<std::string> words(arguments + 1, arguments + count);
  return static_cast<int>(sengi::pig::Main(words));
}
