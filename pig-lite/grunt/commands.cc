#include "pig-lite/grunt/commands.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/text.h"
#include "pig-lite/functions/time_zone.h"
#include "pig-lite/grunt/console.h"
#include "pig-lite/grunt/file_commands.h"
#include "pig-lite/grunt/interpreter.h"
#include "pig-lite/parser/lexer.h"

namespace sengi::pig {
namespace {

using syntax::Command;
using syntax::Name;

// The options of run, exec, EXPLAIN and ILLUSTRATE.
struct ScriptOptions {
  Parameters parameters;
  std::optional<Name> script{};
  std::optional<Name> out{};
  Name operand{};
};

Result<ScriptOptions> ReadOptions(const Interpreter& pig, const Command& command) {
  ScriptOptions options{pig.parameters};
  options.operand.where = command.verb.where;
  std::vector<std::shared_ptr<const Source>> definitions;
  for (auto word = command.words.begin(); word != command.words.end(); ++word) {
    const std::string flag = AsciiLower(word->text);
    if (flag == "-brief" || flag == "-dot" || flag == "-xml") continue;
    if (!flag.starts_with('-') && options.operand.text.empty()) {
      options.operand = *word;
      continue;
    }
    if (flag != "-param" && flag != "-param_file" && flag != "-script" && flag != "-out") {
      return ErrorAt(word->where, "unexpected word", fmt::format("write `{}`", RuleOf(command.verb.text).usage));
    }
    if (++word == command.words.end()) return ErrorAt(command.words.back().where, "this option needs a value");
    if (flag == "-script") options.script = *word;
    if (flag == "-out") options.out = *word;
    if (flag == "-param") definitions.push_back(std::make_shared<const Source>(Source{"-param", word->text}));
    if (flag == "-param_file") {
      BOOST_OUTCOME_TRY(const auto file, pig.ReadScript(word->text));
      BOOST_OUTCOME_TRY(options.parameters.AddDefinitions(file));
    }
  }
  for (const auto& definition : definitions) {
    BOOST_OUTCOME_TRY(options.parameters.AddDefinitions(definition));
  }
  return options;
}

Name AliasOf(const Command& command) { return command.words.empty() ? Name{"", command.verb.where} : command.words[0]; }

Result<> DumpFrom(Session& session, const Name& alias) {
  BOOST_OUTCOME_TRY(const RunReport report, session.Dump(alias, PrintResult, ProgressLine().Callback()));
  if (report.outputs[0].error) return *report.outputs[0].error;
  PrintSummary(report);
  return Ok();
}

Result<> Dump(Interpreter& pig, const Command& command) {
  if (pig.mode == Interpreter::Mode::kCheck) {
    BOOST_OUTCOME_TRY(pig.session.Describe(AliasOf(command)));
    return Ok();
  }
  BOOST_OUTCOME_TRY(pig.RunWaitingStores());
  return DumpFrom(pig.session, AliasOf(command));
}

Result<> Describe(Interpreter& pig, const Command& command) {
  BOOST_OUTCOME_TRY(const std::string text, pig.session.Describe(AliasOf(command)));
  return pig.mode == Interpreter::Mode::kCheck ? Ok() : PrintResult(text);
}

// With -script, that script is planned in a copy of the session, and none of it runs.
Result<Session> SessionToShow(Interpreter& pig, const ScriptOptions& options) {
  Session session = pig.session;
  if (!options.script) return session;
  BOOST_OUTCOME_TRY(const auto text, pig.ReadScript(options.script->text));
  const Interpreter::Mode mode = std::exchange(pig.mode, Interpreter::Mode::kCheck);
  const Result<> outcome = pig.RunNested(text, options.parameters, false);
  pig.mode = mode;
  std::swap(session, pig.session);
  BOOST_OUTCOME_TRY(outcome);
  return session;
}

Result<> Explain(Interpreter& pig, const Command& command) {
  BOOST_OUTCOME_TRY(const ScriptOptions options, ReadOptions(pig, command));
  BOOST_OUTCOME_TRY(const Session session, SessionToShow(pig, options));
  BOOST_OUTCOME_TRY(const std::string text, session.Explain(options.operand));
  if (pig.mode == Interpreter::Mode::kCheck) return Ok();
  if (!options.out) return PrintResult(text);
  BOOST_OUTCOME_TRY(client::Location file,
                    pig.environment.files.Resolve({.scheme = "file", .path = options.out->text}));
  const auto status = file.file_system->Stat(file.path);
  if (status && status.value().IsDirectory()) file = file.Child("exec_plan.txt");
  return file.file_system->WriteFile(file.path, text, {.overwrite = true});
}

Result<> Illustrate(Interpreter& pig, const Command& command) {
  BOOST_OUTCOME_TRY(const ScriptOptions options, ReadOptions(pig, command));
  BOOST_OUTCOME_TRY(Session session, SessionToShow(pig, options));
  BOOST_OUTCOME_TRY(const std::string schema, session.Describe(options.operand));
  BOOST_OUTCOME_TRY(PrintResult(schema));
  const Name input = options.operand.text.empty() ? Name{"@", command.verb.where} : options.operand;
  const Name sample{"sample", command.verb.where};
  BOOST_OUTCOME_TRY(session.Apply(syntax::Operation{
      .alias = sample, .inputs = {{input}}, .body = syntax::Limit{{syntax::ExpressionKind::kInt, "3"}}}));
  return DumpFrom(session, sample);
}

Result<> RunScript(Interpreter& pig, const Command& command) {
  BOOST_OUTCOME_TRY(ScriptOptions options, ReadOptions(pig, command));
  if (options.operand.text.empty()) return pig.RunWaitingStores();
  BOOST_OUTCOME_TRY(const auto text, pig.ReadScript(options.operand.text));
  return pig.RunNested(text, std::move(options.parameters), command.verb.text == "exec");
}

bool IsFileClientKey(std::string_view key) {
  return std::ranges::any_of(std::array{"dfs.", "fs.", "io.", "ipc.", "hadoop.", "sengi.client."},
                             [&](const char* prefix) { return key.starts_with(prefix); });
}

// A client reads its settings once, so a new one takes its place. No job is running.
Result<> RenewFileClient(Environment& environment) {
  std::string user = environment.files.user();
  Config config = environment.properties;
  std::destroy_at(&environment.files);
  std::construct_at(&environment.files, std::move(config), std::move(user));
  if (environment.working_directory) {
    BOOST_OUTCOME_TRY(environment.working_directory, environment.files.Resolve(environment.working_directory->ToUri()));
  }
  return Ok();
}

Result<> Set(Interpreter& pig, const Command& command) {
  Config& properties = pig.environment.properties;
  if (command.words.size() < 2) {
    for (const std::string& key : command.words.empty() ? properties.Keys() : std::vector{command.words[0].text}) {
      BOOST_OUTCOME_TRY(PrintResult(fmt::format("{}={}\n", key, properties.Find(key).value_or(""))));
    }
    return Ok();
  }
  const std::string& key = command.words[0].text;
  const Name& value = command.words[1];
  if (key == kDefaultZoneKey) {
    BOOST_OUTCOME_TRY(SetDefaultZone(value.text));
  }
  if (key == "default_parallel" && !ParseInteger<int32_t>(value.text)) return ErrorAt(value.where, "expected a number");
  const Result<std::string> unescaped = Unescape(value.text);
  properties.Set(key, unescaped ? unescaped.value() : value.text);
  return IsFileClientKey(key) ? RenewFileClient(pig.environment) : Ok();
}

Result<> Register(Interpreter& pig, const Command& command) {
  const std::vector<Name>& words = command.words;
  const auto has = [&](size_t at, std::string_view keyword) {
    return words.size() > at + 1 && AsciiLower(words[at].text) == keyword;
  };
  if (words.size() == 1) return pig.catalog.RegisterJar(words[0].text);
  if (!has(1, "using") || (words.size() > 3 && !has(3, "as"))) {
    return ErrorAt(words[1].where, "expected USING and a language", "write REGISTER 'file.py' USING jython AS name");
  }
  return pig.catalog.RegisterScript(words[0].text, words[2].text, words.size() > 3 ? words[4].text : "");
}

Result<> Aliases(Interpreter& pig, const Command& /*command*/) {
  return PrintResult(fmt::format("aliases: [{}]\n", fmt::join(pig.session.Aliases(), ", ")));
}

Result<> History(Interpreter& pig, const Command& command) {
  for (size_t i = 0; i < pig.history.size(); ++i) {
    BOOST_OUTCOME_TRY(
        PrintResult(command.words.empty() ? fmt::format("{:<3} {}\n", i + 1, pig.history[i]) : pig.history[i] + "\n"));
  }
  return Ok();
}

Result<> Clear(Interpreter& /*pig*/, const Command& /*command*/) { return PrintResult("\x1b[2J\x1b[H"); }

Result<> Quit(Interpreter& pig, const Command& /*command*/) {
  pig.has_quit = true;
  return Ok();
}

Result<> NeedsApache(Interpreter& /*pig*/, const Command& command) {
  return ErrorAt(command.verb.where, fmt::format("`{}` needs Apache Pig's own engine", command.verb.text),
                 kApachePigHint);
}

Result<> Help(Interpreter& pig, const Command& command);

constexpr size_t kMany = SIZE_MAX;
constexpr ExitStatus kPigError = ExitStatus::kPigError;

constexpr CommandRule kRules[] = {
    {"dump", "dump [alias]", "Compute the alias and print its rows", 0, 1, Dump, false, kPigError},
    {"describe", "describe [alias[::nested]]", "Show the alias's schema", 0, 1, Describe, false, kPigError},
    {"explain", "explain [-script file] [-out path] [alias]", "Show the plan", 0, kMany, Explain, false, kPigError},
    {"illustrate", "illustrate [alias]", "Show the schema and a few rows", 0, kMany, Illustrate, true, kPigError},
    {"aliases", "aliases", "List the aliases", 0, 0, Aliases, false},
    {"register", "register file [using jython as name]", "Add a jar's or a Python file's functions", 1, 5, Register,
     false, kPigError},
    {"set", "set [key [value]]", "Set or show a property", 0, 2, Set, false, kPigError},
    {"run", "run [-param name=value] [-param_file file] script", "Run a script with these aliases", 1, kMany, RunScript,
     false, kPigError},
    {"exec", "exec [-param name=value] [-param_file file] [script]", "Run waiting STOREs, then a script by itself", 0,
     kMany, RunScript, true, kPigError},
    {"fs", "fs -command ...", "Run `hadoop fs`", 1, kMany, command::Fs},
    {"sh", "sh command ...", "Run a shell command", 1, kMany, command::Sh},
    {"cat", "cat path ...", "Print files, or the files of folders", 1, kMany, command::Cat},
    {"cd", "cd [path]", "Change the working directory", 0, 1, command::Cd},
    {"pwd", "pwd", "Show the working directory", 0, 0, command::Pwd},
    {"ls", "ls [path]", "List a folder", 0, 1, command::Ls},
    {"mkdir", "mkdir path", "Make a folder", 1, 1, command::Mkdir},
    {"mv", "mv from to", "Move a file or folder", 2, 2, command::Mv},
    {"cp", "cp from to", "Copy a file or folder", 2, 2, command::Copy},
    {"copyfromlocal", "copyFromLocal from to", "Copy from the local disk", 2, 2, command::Copy},
    {"copytolocal", "copyToLocal from to", "Copy to the local disk", 2, 2, command::Copy},
    {"rm", "rm path ...", "Remove files and whole folders", 1, kMany, command::Remove},
    {"rmf", "rmf path ...", "The same, even if they are missing", 1, kMany, command::Remove},
    {"history", "history [-n]", "List the statements typed so far", 0, 1, History, false},
    {"clear", "clear", "Clear the screen", 0, 0, Clear, false},
    {"help", "help", "Show this list", 0, 0, Help, false},
    {"quit", "quit", "Leave Grunt", 0, 0, Quit, false},
    {"exit", "exit", "", 0, 0, Quit, false},
    {"kill", "kill job", "", 0, kMany, NeedsApache, false, kPigError},
    {"sql", "sql statement", "", 0, kMany, NeedsApache, false, kPigError},
};

Result<> Help(Interpreter& /*pig*/, const Command& /*command*/) {
  std::string text = "Commands:\n    <pig latin statement>;\n";
  for (const CommandRule& rule : kRules) {
    if (!rule.help.empty()) text += fmt::format("    {:54} {}\n", rule.usage, rule.help);
  }
  return PrintResult(text);
}

}  // namespace

const CommandRule& RuleOf(std::string_view verb) {
  const CommandRule* rule = std::ranges::find(kRules, verb, &CommandRule::verb);
  Invariant(rule != std::end(kRules), "every verb has a rule");
  return *rule;
}

}  // namespace sengi::pig
