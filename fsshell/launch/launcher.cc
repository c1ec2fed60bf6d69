#include "fsshell/launch/launcher.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "base/child_process.h"
#include "base/locations.h"
#include "base/version.h"
#include "fsshell/admin/admin_commands.h"
#include "fsshell/fsshell.h"
#include "fsshell/help.h"
#include "fsshell/launch/cluster.h"
#include "fsshell/launch/complete.h"
#include "fsshell/launch/daemons.h"

namespace sengi::fsshell {
namespace {

using Words = std::span<const std::string>;

int Complain(std::string_view message) {
  Console().ErrorLine(fmt::format("ERROR: {}", message));
  return 1;
}

int Become(std::vector<std::string> command, Words arguments) {
  command.insert(command.end(), arguments.begin(), arguments.end());
  return Complain(Execute(command).Message());
}

int RunJava(const std::string& name, Words words) {
  return Become({InstallDirectory() / "libexec/sengi-java-tools", "hadoop", name}, words);
}

int RunDaemon(const std::string& name, Words words) { return Become({DaemonId{name}.Program()}, words); }

int PrintVersion(const std::string& /*name*/, Words /*words*/) {
  // Scripts take the version from the first line.
  Console().Line("Hadoop {}\nSengi {}, which is compatible with that release of Apache Hadoop", kHadoopVersion,
                 kVersion);
  return 0;
}

struct Subcommand {
  std::string_view program;  // Empty for both.
  std::string_view name;
  std::string_view summary;  // Empty for one that the help leaves out.
  int (*with_config)(Config, Words);
  int (*without_config)(const std::string& name, Words);
};

int RunFs(Config config, Words words) { return RunFileShell(std::move(config), words); }
int RunDfsAdmin(Config config, Words words) { return RunTool(DfsAdminTool(), std::move(config), words); }
int RunFsck(Config config, Words words) { return RunSingleCommand(FsckCommand(), std::move(config), words); }
int RunBalancer(Config config, Words words) { return RunSingleCommand(BalancerCommand(), std::move(config), words); }
int RunCluster(Config config, Words words) { return RunClusterCommand(config, words); }

constexpr Subcommand kSubcommands[] = {
    {"hadoop", "fs", "work with files", RunFs},
    {"hadoop", "jar", "run a Java job", nullptr, RunJava},
    {"hadoop", "distcp", "copy between clusters with a job", nullptr, RunJava},
    {"hdfs", "dfs", "work with files", RunFs},
    {"hdfs", "dfsadmin", "report on the cluster, set quotas, back up the namespace", RunDfsAdmin},
    {"hdfs", "fsck", "check that every block has its replicas", RunFsck},
    {"hdfs", "balancer", "even out the DataNodes", RunBalancer},
    {"hdfs", "getconf", "print a part of the configuration", RunGetConf},
    {"hdfs", "namenode", "run the NameNode", nullptr, RunDaemon},
    {"hdfs", "datanode", "run a DataNode", nullptr, RunDaemon},
    {"hdfs", "cluster", "start or stop all daemons, as start-dfs.sh and stop-dfs.sh do", RunCluster},
    {"", "classpath", "print the class path of Hadoop's jars", nullptr, RunJava},
    {"", "version", "print the version", nullptr, PrintVersion},
    {"", "complete", "", PrintCompletions},
    // Names from before Hadoop 2, which tutorials still use.
    {"hadoop", "dfs", "", RunFs},
    {"hadoop", "dfsadmin", "", RunDfsAdmin},
    {"hadoop", "fsck", "", RunFsck},
    {"hadoop", "balancer", "", RunBalancer},
    {"hadoop", "namenode", "", nullptr, RunDaemon},
    {"hadoop", "datanode", "", nullptr, RunDaemon},
};

bool BelongsTo(const Subcommand& subcommand, std::string_view program) {
  return subcommand.program.empty() || subcommand.program == program;
}

std::string ProgramUsage(std::string_view program) {
  std::string text = fmt::format("Usage: {} [--config DIR] {}SUBCOMMAND [ARGUMENTS]\n", program,
                                 program == "hdfs" ? "[--daemon start|stop|status] " : "");
  for (const Subcommand& row : kSubcommands) {
    if (BelongsTo(row, program) && !row.summary.empty()) text += fmt::format("\n  {:11}{}", row.name, row.summary);
  }
  return program == "hadoop" ? text + "\n  CLASSNAME  run a Java class with Hadoop's jars" : text;
}

}  // namespace

std::vector<std::string> SubcommandNames(std::string_view program) {
  std::vector<std::string> names;
  for (const Subcommand& row : kSubcommands) {
    if (BelongsTo(row, program) && !row.summary.empty()) names.emplace_back(row.name);
  }
  return names;
}

int Launch(std::string_view program, Words words) {
  // A closed pipe must not end a command that still has files to change.
  std::signal(SIGPIPE, SIG_IGN);
  std::string daemon_action;
  while (!words.empty() && words[0].starts_with('-')) {
    const std::string& option = words[0];
    if (IsHelpOption(option)) {
      Console().Line("{}", ProgramUsage(program));
      return 0;
    }
    const bool takes_value = option == "--config" || option == "--daemon" || option == "--loglevel";
    if (!takes_value && option != "--debug") break;
    if (takes_value && words.size() < 2) return Complain(option + " needs a value");
    if (option == "--daemon") daemon_action = words[1];
    if (std::error_code problem; option == "--config") {
      if (!std::filesystem::is_directory(words[1], problem)) {
        return Complain(fmt::format("Cannot find configuration directory \"{}\"", words[1]));
      }
      setenv("HADOOP_CONF_DIR", std::filesystem::absolute(words[1], problem).c_str(), 1);
    }
    words = words.subspan(takes_value ? 2 : 1);
  }
  if (words.empty()) return Complain("Name a subcommand.\n" + ProgramUsage(program));
  const std::string& name = words[0];
  words = words.subspan(1);
  const auto* subcommand = std::ranges::find_if(
      kSubcommands, [&](const Subcommand& row) { return row.name == name && BelongsTo(row, program); });
  if (subcommand == std::end(kSubcommands)) {
    const bool is_class_name = name.find_first_of(".ABCDEFGHIJKLMNOPQRSTUVWXYZ") != std::string::npos;
    if (program == "hadoop" && is_class_name && !name.starts_with('-')) return RunJava(name, words);
    return Complain(fmt::format("{} is not a subcommand of Sengi's {}.\n{}", name, program, ProgramUsage(program)));
  }
  if (!daemon_action.empty()) {
    if (subcommand->without_config != RunDaemon) return Complain("--daemon goes with namenode or datanode");
    return RunDaemonCommand(daemon_action, name, words);
  }
  if (subcommand->without_config != nullptr) return subcommand->without_config(name, words);
  Result<Config> config = Config::Load(ConfigDirectory());
  return config ? subcommand->with_config(std::move(config.value()), words) : Complain(config.error().Message());
}

}  // namespace sengi::fsshell
