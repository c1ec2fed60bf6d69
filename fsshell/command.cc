#include "fsshell/command.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "fsshell/fsshell.h"
#include "fsshell/help.h"

namespace sengi::fsshell {
namespace {

const Alias* FindAlias(const Tool& tool, std::string_view name) {
  const auto alias = std::ranges::find(tool.aliases, name, &Alias::name);
  return alias == tool.aliases.end() ? nullptr : &*alias;
}

std::string DefaultFsFrom(const std::string& value) {
  if (value == "local") return "file:///";
  return value.find('/') == std::string::npos ? "hdfs://" + value : value;
}

// Returns whether the command succeeded.
bool Run(const Command& command, Shell& shell, std::span<const std::string> words) {
  Result<Arguments> arguments = Arguments::Parse(command.syntax, words);
  shell.Check(arguments ? command.run(shell, arguments.value()) : shell.Misuse(arguments.error().detail));
  shell.FinishBackground();
  shell.console().Flush();
  // A reader that has seen enough, as `head` has, is no failure.
  if (const Result<>& output = shell.console().status(); !output && output.error().code != Errc::kBrokenPipe) {
    shell.Warn(output.error().Message());
    return false;
  }
  return !shell.has_failed() && !shell.misuse();
}

int Refuse(std::string_view name, std::string_view message, std::string_view usage) {
  Console console;
  console.ErrorLine(fmt::format("{}: {}", name, message));
  console.ErrorLine(Trim(usage));
  return kMisuseStatus;
}

int RunHelp(const Tool& tool, std::string_view word, std::span<const std::string> topics) {
  const bool in_full = word != "-usage";
  Console console;
  if (topics.empty()) console.Text(in_full ? HelpOf(tool) : UsageOf(tool));
  for (const std::string& topic : topics) {
    const Command* command = tool.Find(topic);
    if (command == nullptr) return Refuse(word, fmt::format("`{}': Unknown command", topic), UsageOf(tool));
    console.Text(in_full ? HelpOf(topic, *command) : UsageOf(tool, topic, *command));
  }
  return 0;
}

}  // namespace

const Command* Tool::Find(std::string_view command_name) const {
  if (const Alias* alias = FindAlias(*this, command_name)) command_name = alias->command;
  const auto command = std::ranges::find(commands, command_name, &Command::name);
  return command == commands.end() ? nullptr : &*command;
}

Result<> ApplyGenericOptions(Config& config, std::span<const std::string>& words) {
  // These say how to submit a job. Hadoop's file tools accept them too, to no effect.
  constexpr std::string_view kJobOptions[] = {"-jt", "-files", "-libjars", "-archives"};
  std::vector<std::string> definitions;
  while (!words.empty()) {
    const std::string option = words[0].starts_with("--") ? words[0].substr(1) : words[0];
    if (option.starts_with("-D") && option != "-D") {
      definitions.push_back(option.substr(2));
      words = words.subspan(1);
      continue;
    }
    if (option == "-tokenCacheFile") return Fail(Errc::kUnsupported, "{}: Sengi has no delegation tokens", option);
    if (option != "-D" && option != "-conf" && option != "-fs" && std::ranges::count(kJobOptions, option) == 0) break;
    if (words.size() < 2) return Fail(Errc::kIllegalArgument, "{} needs a value", option);
    if (option == "-D") definitions.push_back(words[1]);
    if (option == "-fs") definitions.insert(definitions.begin(), "fs.defaultFS=" + DefaultFsFrom(words[1]));
    if (option == "-conf") {
      BOOST_OUTCOME_TRY(config.AddFile(words[1]));
    }
    words = words.subspan(2);
  }
  for (const std::string& definition : definitions) {
    BOOST_OUTCOME_TRY(config.AddDefinition(definition));
  }
  return Ok();
}

int RunTool(const Tool& tool, Config config, std::span<const std::string> words,
            std::optional<client::Uri> working_directory) {
  if (const Result<> applied = ApplyGenericOptions(config, words); !applied) {
    return Refuse(tool.name, applied.error().Message(), GenericOptionsHelp());
  }
  if (words.empty()) {
    Console().ErrorLine(Trim(UsageOf(tool)));
    return kMisuseStatus;
  }
  const std::string& word = words[0];
  const std::string name = word.starts_with('-') ? word.substr(1) : "";
  const std::string& misuse_prefix = tool.marks_misuse || name.empty() ? word : name;
  if (name == "help" || name == "-help" || name == "usage") return RunHelp(tool, word, words.subspan(1));
  if (std::ranges::count(Split(tool.refused, ' '), name) > 0) {
    Console().ErrorLine(fmt::format("{}: {}", name, tool.refusal));
    return tool.marks_misuse ? 1 : kMisuseStatus;
  }
  const Command* command = tool.Find(name);
  if (command == nullptr) {
    const bool lacks_dash = tool.Find(word) != nullptr;
    return Refuse(
        misuse_prefix, "Unknown command",
        lacks_dash ? fmt::format("Did you mean -{}?  This command begins with a dash.", word) : UsageOf(tool));
  }

  Shell shell(name, std::move(config), std::move(working_directory));
  std::vector<std::string> rest(words.begin() + 1, words.end());
  if (const Alias* alias = FindAlias(tool, name); alias != nullptr && !alias->use_instead.empty()) {
    shell.Warn(fmt::format("DEPRECATED: Please use '{}' instead.", alias->use_instead));
    rest.emplace(rest.begin(), alias->flag);
  }
  if (Run(*command, shell, rest)) return 0;
  if (shell.misuse()) return Refuse(misuse_prefix, *shell.misuse(), UsageOf(tool, name, *command));
  return tool.marks_misuse ? 1 : kMisuseStatus;
}

int RunSingleCommand(const Command& command, Config config, std::span<const std::string> words) {
  const std::string help = fmt::format("Usage: hdfs {} {}\n{}\n", command.name, command.usage, Wrapped(command.help));
  if (const Result<> applied = ApplyGenericOptions(config, words); !applied) {
    return Refuse(command.name, applied.error().Message(), GenericOptionsHelp());
  }
  if (words.size() == 1 && IsHelpOption(words[0])) {
    Console().Text(help);
    return 0;
  }
  Shell shell(command.name, std::move(config));
  if (Run(command, shell, words)) return 0;
  if (shell.misuse()) return Refuse(command.name, *shell.misuse(), help);
  return shell.answer().value_or(kMisuseStatus);
}

int RunFileShell(Config config, std::span<const std::string> arguments, std::optional<client::Uri> working_directory) {
  return RunTool(FileShellTool(), std::move(config), arguments, std::move(working_directory));
}

}  // namespace sengi::fsshell
