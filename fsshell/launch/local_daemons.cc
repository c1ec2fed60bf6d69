#include "fsshell/launch/local_daemons.h"

#include <unistd.h>

#include "base/account.h"
#include "base/address.h"
#include "base/locations.h"
#include "base/text.h"
#include "client/uri.h"

namespace sengi::fsshell {
namespace {

constexpr std::string_view kDataDirKey = "dfs.datanode.data.dir";

Result<std::vector<std::string>> FoldersOf(const Config& config, int number) {
  BOOST_OUTCOME_TRY(const auto configured, config.Folders(kDataDirKey));
  std::vector<std::string> folders;
  for (const auto& folder : configured)
    folders.push_back(fmt::format("{}-{}", client::NormalizePath(folder.native()), number));
  return folders;
}

Result<std::vector<std::string>> ArgumentsOfDataNode(const Config& config, int number) {
  std::vector<std::string> arguments;
  if (number == 1) return arguments;
  BOOST_OUTCOME_TRY(const auto folders, FoldersOf(config, number));
  arguments.push_back(fmt::format("-D{}={}", kDataDirKey, fmt::join(folders, ",")));
  for (const char* key : {"dfs.datanode.address", "dfs.datanode.ipc.address", "dfs.datanode.http.address"}) {
    BOOST_OUTCOME_TRY(const HostPort address, ConfiguredAddress(config, key, 0));
    arguments.push_back(fmt::format("-D{}={}", key, HostPort{address.host, 0}.ToString()));
  }
  return arguments;
}

}  // namespace

DaemonId LocalDataNode(int number) {
  if (number == 1) return {"datanode"};
  return {"datanode", fmt::format("{}-{}", EnvironmentValue("HADOOP_IDENT_STRING").value_or(LoginName()), number)};
}

Result<int> ParseDataNodeCount(std::string_view text) {
  const std::optional<int> count = ParseInteger<int>(text);
  if (count >= 0 && count <= kMostLocalDataNodes) return *count;
  return Fail(Errc::kIllegalArgument, "--datanodes takes a number from 0 to {}", kMostLocalDataNodes);
}

Result<int> CountKnownDataNodes(const Config& config) {
  for (int number = 2;; ++number) {
    BOOST_OUTCOME_TRY(const auto folders, FoldersOf(config, number));
    if (folders.empty() || access(folders[0].c_str(), F_OK) != 0) return number - 1;
  }
}

Result<std::vector<StartedDaemon>> StartLocalDaemons(const Config& config, bool with_namenode, int datanodes,
                                                     std::optional<int> witness) {
  std::vector<StartedDaemon> started;
  const auto spawn = [&](const DaemonId& daemon, std::vector<std::string> arguments) -> Result<> {
    if (RunningProcessOf(daemon)) return Ok();
    BOOST_OUTCOME_TRY(StartedDaemon process, StartedDaemon::Spawn(daemon, std::move(arguments), witness));
    started.push_back(std::move(process));
    return Ok();
  };
  BOOST_OUTCOME_TRY(with_namenode ? spawn({"namenode"}, {}) : Ok());
  for (int number = 1; number <= datanodes; ++number) {
    BOOST_OUTCOME_TRY(auto arguments, ArgumentsOfDataNode(config, number));
    BOOST_OUTCOME_TRY(spawn(LocalDataNode(number), std::move(arguments)));
  }
  for (StartedDaemon& daemon : started) {
    BOOST_OUTCOME_TRY(daemon.AwaitReady());
  }
  return started;
}

}  // namespace sengi::fsshell
