#include "fsshell/launch/complete.h"

#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "fsshell/admin/admin_commands.h"
#include "fsshell/expand.h"
#include "fsshell/help.h"
#include "fsshell/launch/launcher.h"

namespace sengi::fsshell {
namespace {

using Words = std::span<const std::string>;
using Candidates = std::vector<std::string>;

// A cluster that does not answer must not freeze the prompt.
constexpr unsigned kPatienceSeconds = 3;

void AddPaths(Shell& shell, const std::string& typed, bool is_local, Candidates& candidates) {
  const std::string folder = typed.substr(0, typed.rfind('/') + 1);
  const auto directory = (is_local ? LocalItem : LiteralItem)(shell, folder.empty() ? "." : folder);
  if (!directory || !directory.value().IsDirectory()) return;
  std::ignore = directory.value().fs().ForEachEntry(directory.value().path(), [&](client::FileStatus&& entry) {
    const std::string path = fmt::format("{}{}{}", folder, entry.Name(), entry.IsDirectory() ? "/" : "");
    const bool is_hidden = entry.Name().starts_with('.') && typed == folder;
    if (path.starts_with(typed) && !is_hidden) candidates.push_back(path);
    return Ok();
  });
}

// `earlier` holds the words between the command and the one being typed.
void AddOperands(Shell& shell, const Command& command, Words earlier, const std::string& typed,
                 Candidates& candidates) {
  if (typed.starts_with('-')) {
    candidates = FlagNames(command.syntax);
    return;
  }
  const bool is_first = std::ranges::all_of(earlier, [](const std::string& word) { return word.starts_with('-'); });
  const auto mentions = [&](std::string_view operand) { return command.usage.find(operand) != std::string_view::npos; };
  // A later word may be the destination or one more source. It is taken as the destination, unless nothing fits there.
  const bool has_local_source = mentions("<localsrc>");
  const bool has_local_destination = mentions("<localdst>") || mentions("<local directory>");
  AddPaths(shell, typed, is_first ? has_local_source || mentions("<local directory>") : has_local_destination,
           candidates);
  if (candidates.empty() && !is_first && has_local_source != has_local_destination) {
    AddPaths(shell, typed, has_local_source, candidates);
  }
}

Candidates CandidatesFor(Config config, Words words, const std::string& typed) {
  const std::string_view program = client::NameOf(words[0]);
  for (words = words.subspan(1); words.size() >= 2 && words[0].starts_with("--"); words = words.subspan(2)) {
    if (words[0] != "--config") continue;
    if (Result<Config> named = Config::Load(words[1])) config = std::move(named.value());
  }
  if (words.empty()) return SubcommandNames(program);
  const std::string& subcommand = words[0];
  words = words.subspan(1);
  if (!ApplyGenericOptions(config, words)) return {};
  Shell shell("complete", std::move(config));
  Candidates candidates;
  if (subcommand == "fsck") AddOperands(shell, FsckCommand(), words, typed, candidates);
  if (subcommand != "fs" && subcommand != "dfs" && subcommand != "dfsadmin") return candidates;
  const Tool& tool = subcommand == "dfsadmin" ? DfsAdminTool() : FileShellTool();
  if (words.empty()) {
    candidates = {"-help", "-usage"};
    for (const auto& [name, command] : CurrentCommands(tool)) candidates.push_back(fmt::format("-{}", name));
  } else if (const Command* command = words[0].starts_with('-') ? tool.Find(words[0].substr(1)) : nullptr) {
    AddOperands(shell, *command, words.subspan(1), typed, candidates);
  }
  return candidates;
}

}  // namespace

int PrintCompletions(Config config, Words words) {
  if (words.size() < 2) return 1;
  alarm(kPatienceSeconds);
  Candidates candidates = CandidatesFor(std::move(config), words.first(words.size() - 1), words.back());
  std::ranges::sort(candidates);
  Console console;
  for (const std::string& candidate : candidates) {
    if (candidate.starts_with(words.back()) && candidate.find('\n') == std::string::npos) console.Line("{}", candidate);
  }
  return 0;
}

}  // namespace sengi::fsshell
