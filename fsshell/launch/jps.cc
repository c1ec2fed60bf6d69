#include "fsshell/launch/jps.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/file.h"
#include "base/text.h"
#include "client/uri.h"
#include "fsshell/console.h"

namespace sengi::fsshell {
namespace {

std::optional<ListedProcess> DescribeJvm(std::span<const std::string_view> words) {
  constexpr std::string_view kOptionsWithValues[] = {"-cp",         "-classpath",    "--class-path",  "-p",
                                                     "--add-opens", "--add-exports", "--add-modules", "--module-path"};
  ListedProcess process;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (std::ranges::count(kOptionsWithValues, *word) > 0 && word + 1 != words.end()) {
      ++word;
    } else if (word->starts_with('-') || word->starts_with('@')) {
      if (*word != "-jar") process.options.push_back(*word);
    } else {
      process.full_name = *word;
      const std::string_view last = client::NameOf(*word);
      process.name = last.ends_with(".jar") ? last : last.substr(last.rfind('.') + 1);
      process.arguments.assign(word + 1, words.end());
      return process;
    }
  }
  return std::nullopt;
}

bool IsOurs(const std::filesystem::path& process_folder) {
  struct stat status{};
  return geteuid() == 0 || (stat(process_folder.c_str(), &status) == 0 && status.st_uid == geteuid());
}

}  // namespace

std::optional<ListedProcess> DescribeProcess(std::span<const std::string_view> command) {
  if (command.empty()) return std::nullopt;
  const std::string_view program = client::NameOf(command[0]);
  if (program == "java") return DescribeJvm(command.subspan(1));
  if (program != "sengi-namenode" && program != "sengi-datanode") return std::nullopt;
  const std::string name = program == "sengi-namenode" ? "NameNode" : "DataNode";
  return ListedProcess{"sengi." + name, name, {}, {command.begin() + 1, command.end()}};
}

int RunJps(std::span<const std::string> words) {
  Console console;
  std::string letters;
  for (const std::string& word : words) {
    if (!word.starts_with('-') || word.find_first_not_of("qmlvV", 1) != std::string::npos) {
      console.ErrorLine("Usage: jps [-q] [-mlv]");
      return 1;
    }
    letters += word;
  }
  const auto wants = [&](char letter) { return letters.find(letter) != std::string::npos; };
  std::map<pid_t, std::string> lines{{getpid(), "Jps"}};
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const std::optional<pid_t> id = ParseInteger<pid_t>(entry.path().filename().native());
    if (!id || !IsOurs(entry.path())) continue;
    const Result<std::string> command = ReadWholeFile(entry.path() / "cmdline");
    if (!command) continue;
    std::vector<std::string_view> command_words = Split(command.value(), '\0');
    command_words.pop_back();
    const std::optional<ListedProcess> process = DescribeProcess(command_words);
    if (!process) continue;
    std::vector<std::string_view> shown = {wants('l') ? process->full_name : process->name};
    if (wants('m')) shown.insert(shown.end(), process->arguments.begin(), process->arguments.end());
    if (wants('v')) shown.insert(shown.end(), process->options.begin(), process->options.end());
    lines[*id] = Printable(fmt::format("{}", fmt::join(shown, " ")));
  }
  for (const auto& [id, line] : lines) console.Line("{}{}", id, wants('q') ? "" : " " + line);
  return 0;
}

}  // namespace sengi::fsshell
