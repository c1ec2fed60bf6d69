#include "fsshell/help.h"

#include "base/text.h"

namespace sengi::fsshell {
namespace {

constexpr size_t kColumns = 80;

std::string Synopsis(std::string_view name, const Command& command) {
  return fmt::format("-{}{}{}", name, command.usage.empty() ? "" : " ", command.usage);
}

}  // namespace

std::map<std::string_view, const Command*> CurrentCommands(const Tool& tool) {
  std::map<std::string_view, const Command*> commands;
  for (const Command& command : tool.commands) commands[command.name] = &command;
  for (const Alias& alias : tool.aliases) {
    if (alias.use_instead.empty()) commands[alias.name] = tool.Find(alias.name);
  }
  return commands;
}

std::string UsageOf(const Tool& tool) {
  std::string text = fmt::format("Usage: {} [generic options]\n", tool.name);
  for (const auto& [name, command] : CurrentCommands(tool)) text += fmt::format("\t[{}]\n", Synopsis(name, *command));
  return fmt::format("{}\t[-help [cmd ...]]\n\t[-usage [cmd ...]]\n\n{}", text, GenericOptionsHelp());
}

std::string UsageOf(const Tool& tool, std::string_view name, const Command& command) {
  return fmt::format("Usage: {} [generic options] {}\n", tool.name, Synopsis(name, command));
}

std::string HelpOf(const Tool& tool) {
  std::string text = UsageOf(tool);
  for (const auto& [name, command] : CurrentCommands(tool)) text += "\n" + HelpOf(name, *command);
  return text;
}

std::string HelpOf(std::string_view name, const Command& command) {
  return fmt::format("{} :\n{}\n", Synopsis(name, command), Wrapped(command.help));
}

std::string_view GenericOptionsHelp() {
  return "Generic options, which go before the command:\n"
         "  -D <key>=<value>  sets a configuration key\n"
         "  -conf <file>      reads another configuration file\n"
         "  -fs <uri>         sets the default file system: hdfs://host:port or file:///\n";
}

std::string Wrapped(std::string_view text) {
  std::string wrapped;
  for (const std::string_view paragraph : Split(text, '\n')) {
    std::string line = " ";
    for (const std::string_view word : Split(paragraph, ' ')) {
      if (line.size() + 1 + word.size() > kColumns) {
        wrapped += std::exchange(line, paragraph.starts_with('-') ? "     " : " ") + '\n';
      }
      line += fmt::format(" {}", word);
    }
    wrapped += line + '\n';
  }
  wrapped.pop_back();
  return wrapped;
}

bool IsHelpOption(std::string_view word) { return word == "-h" || word == "-help" || word == "--help"; }

}  // namespace sengi::fsshell
