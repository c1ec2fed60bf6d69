#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/config.h"
#include "base/result.h"
#include "client/uri.h"
#include "fsshell/arguments.h"
#include "fsshell/shell.h"

namespace sengi::fsshell {

// Hadoop's tools exit with -1 after a mistake in the command line.
inline constexpr int kMisuseStatus = 255;

using CommandFunction = Result<>(Shell&, Arguments&);

struct Command {
  std::string_view name;  // Without its dash.
  CommandFunction* run;
  Syntax syntax;
  std::string_view usage;
  std::string_view help;
};

// Another name for a command, perhaps with a flag. A deprecated one has advice and is left out of the help.
struct Alias {
  std::string_view name;
  std::string_view command;
  std::string_view flag;
  std::string_view use_instead;
};

// A program whose first argument selects a row of a table.
struct Tool {
  std::string_view name;  // As in "hadoop fs".
  std::span<const Command> commands;
  std::span<const Alias> aliases;
  // Commands of Apache's for features that Sengi lacks, between spaces.
  std::string_view refused;
  std::string_view refusal;
  // `hadoop fs` tells a failure from a misuse, by status 1 and by no dash before the command's name.
  bool marks_misuse = false;

  // Follows aliases.
  [[nodiscard]] const Command* Find(std::string_view command_name) const;
};

// Applies the leading -D, -conf and -fs options to `config`, and removes them from `words`.
Result<> ApplyGenericOptions(Config& config, std::span<const std::string>& words);

// The one loop: generic options, flags, help, error prefixes and the exit status.
int RunTool(const Tool& tool, Config config, std::span<const std::string> words,
            std::optional<client::Uri> working_directory = std::nullopt);

// Runs a program that is a single command, such as `hdfs fsck`.
int RunSingleCommand(const Command& command, Config config, std::span<const std::string> words);

const Tool& FileShellTool();
const Tool& DfsAdminTool();

}  // namespace sengi::fsshell
