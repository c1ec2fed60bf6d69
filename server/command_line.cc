#include "server/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

namespace sengi::server {

Result<CommandLine> ParseCommandLine(const DaemonSpec& spec, std::vector<std::string> arguments) {
  CommandLine parsed;
  CLI::App app{std::string(spec.description), fmt::format("hdfs {}", spec.name)};
  app.option_defaults()->ignore_case();
  app.add_option("-D", parsed.definitions, "Set a configuration key")->type_name("KEY=VALUE")->allow_extra_args(false);
  app.add_option("--conf", parsed.config_files, "Read one more XML file")->type_name("FILE")->allow_extra_args(false);
  for (const DaemonOption& option : spec.options) {
    const auto record = [&parsed, name = std::string(option.name)](const std::string& value) {
      parsed.options[name] = value;
    };
    const std::string flag = fmt::format("--{}", option.name);
    if (option.takes_value) {
      app.add_option_function<std::string>(flag, record, std::string(option.help));
    } else {
      app.add_flag_callback(flag, [record] { record(""); }, std::string(option.help));
    }
  }

  // CLI11 wants two dashes before a long name, and its arguments last first.
  for (std::string& argument : arguments) {
    if (argument.size() > 2 && argument[0] == '-' && argument[1] != '-' && argument[1] != 'D') argument.insert(0, "-");
  }
  std::ranges::reverse(arguments);
  try {
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    parsed.help = app.help();
  } catch (const CLI::ParseError& problem) {
    return Fail(Errc::kInvalidArgument, "{} (see hdfs {} -help)", problem.what(), spec.name);
  }
  return parsed;
}

}  // namespace sengi::server
