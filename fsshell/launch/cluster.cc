#include "fsshell/launch/cluster.h"

#include <unistd.h>

#include <chrono>

#include "base/account.h"
#include "base/address.h"
#include "base/locations.h"
#include "client/admin.h"
#include "client/context.h"
#include "fsshell/console.h"
#include "fsshell/help.h"
#include "fsshell/launch/daemons.h"
#include "fsshell/launch/local_daemons.h"
#include "fsshell/launch/workers.h"
#include "fsshell/polling.h"

namespace sengi::fsshell {
namespace {

constexpr std::chrono::seconds kRejoinTime(30);
constexpr std::string_view kSecretKey = "sengi.cluster.secret.file";
constexpr std::string_view kUsage =
    "Usage: start-dfs.sh [--config DIR] [--datanodes N]\n"
    "       stop-dfs.sh [--config DIR]\n"
    "Starts or stops the NameNode here, and a DataNode on each host of the file `workers`, or else here.\n"
    "  --datanodes N  runs N DataNodes here. Later starts bring back all that have a data folder.";

// Returns how many were not running.
Result<size_t> StartHere(const Config& config, bool with_namenode, int datanodes) {
  BOOST_OUTCOME_TRY(auto started, StartLocalDaemons(config, with_namenode, datanodes));
  for (StartedDaemon& daemon : started) daemon.Release();
  return started.size();
}

// A DataNode that was running already has yet to notice a new NameNode.
Result<> AwaitDataNodes(const Config& config, const HostPort& namenode, size_t count) {
  client::Context context(config, LoginName());
  BOOST_OUTCOME_TRY(const auto cluster, context.FileSystemOf({.scheme = "hdfs", .authority = namenode.ToString()}));
  BOOST_OUTCOME_TRY(client::Admin* const admin, cluster->Administer());
  const auto deadline = std::chrono::steady_clock::now() + kRejoinTime;
  return PollUntil([&]() -> Result<bool> {
    BOOST_OUTCOME_TRY(const auto live, admin->DataNodes(client::DataNodeFilter::kLive));
    if (live.size() >= count || std::chrono::steady_clock::now() < deadline) return live.size() >= count;
    return Fail(Errc::kTimedOut, "Only {} of {} DataNodes have joined. See the logs in {}", live.size(), count,
                LogFile("datanode").parent_path().native());
  });
}

Result<> Start(Console& console, const Config& config, std::optional<int> wanted) {
  BOOST_OUTCOME_TRY(const HostPort address, NameNodeAddress(config));
  BOOST_OUTCOME_TRY(const Workers workers, Workers::Load());
  BOOST_OUTCOME_TRY(const int known, CountKnownDataNodes(config));
  const int here = wanted.value_or(workers.includes_this_host ? known : 0);
  BOOST_OUTCOME_TRY(Descriptor lock, LockDaemonControl());
  BOOST_OUTCOME_TRY(const size_t started, StartHere(config, true, here));
  lock = Descriptor();  // One of the workers may be this host under another name.
  if (!workers.other_hosts.empty()) {
    BOOST_OUTCOME_TRY(const std::string secret, ReadWholeFile(config.Text(kSecretKey)));
    BOOST_OUTCOME_TRY(RunOnHosts(console, workers.other_hosts, {"cluster", "start-worker"}, secret));
  }
  const size_t datanodes = here + workers.other_hosts.size();
  if (started != 1 + datanodes) {
    BOOST_OUTCOME_TRY(AwaitDataNodes(config, address, datanodes));
  }
  console.Line("Sengi {} hdfs://{} with {} DataNode{}. Logs are in {}", started == 0 ? "already serves" : "serves",
               address.ToString(), datanodes, datanodes == 1 ? "" : "s", LogFile("namenode").parent_path().native());
  return Ok();
}

// The secret comes on standard input. One that the host has already stays: it may be another cluster's only copy.
Result<> StartWorker(Console& console, const Config& config) {
  BOOST_OUTCOME_TRY(const Descriptor lock, LockDaemonControl());
  char secret[4096];
  BOOST_OUTCOME_TRY(const size_t size, ReadFully(STDIN_FILENO, secret));
  const std::filesystem::path path = std::filesystem::absolute(config.Text(kSecretKey));
  if (size > 0 && access(path.c_str(), F_OK) != 0) {
    BOOST_OUTCOME_TRY(CreatePrivateDirectories(path.parent_path()));
    BOOST_OUTCOME_TRY(ReplaceFileDurably(path, {secret, size}));
  }
  BOOST_OUTCOME_TRY(const size_t started, StartHere(config, false, 1));
  console.Line("The datanode {}", started == 0 ? "was running already" : "has started");
  return Ok();
}

Result<> StopHere(Console& console, bool with_namenode) {
  BOOST_OUTCOME_TRY(const Descriptor lock, LockDaemonControl());
  int stopped = 0;
  for (int number = with_namenode ? 0 : 1; number <= kMostLocalDataNodes; ++number) {
    BOOST_OUTCOME_TRY(const bool was_running, StopDaemon(number == 0 ? DaemonId{"namenode"} : LocalDataNode(number)));
    stopped += was_running ? 1 : 0;
  }
  console.Line("Stopped {} daemon{}", stopped, stopped == 1 ? "" : "s");
  return Ok();
}

// The NameNode goes first, so that it does not begin to repair what the DataNodes take with them.
Result<> Stop(Console& console) {
  BOOST_OUTCOME_TRY(StopHere(console, true));
  BOOST_OUTCOME_TRY(const Workers workers, Workers::Load());
  return RunOnHosts(console, workers.other_hosts, {"cluster", "stop-worker"}, "");
}

Result<> Dispatch(Console& console, const Config& config, std::span<const std::string> words) {
  const std::string action = words.empty() ? "" : words[0];
  if (words.size() == 1) {
    if (action == "start") return Start(console, config, std::nullopt);
    if (action == "stop") return Stop(console);
    if (action == "start-worker") return StartWorker(console, config);
    if (action == "stop-worker") return StopHere(console, false);
  }
  if (words.size() == 3 && action == "start" && words[1] == "--datanodes") {
    BOOST_OUTCOME_TRY(const int count, ParseDataNodeCount(words[2]));
    return Start(console, config, count);
  }
  if (words.empty() || !IsHelpOption(words.back()))
    return Fail(Errc::kIllegalArgument, "Unknown arguments\n{}", kUsage);
  console.Line("{}", kUsage);
  return Ok();
}

Result<> StartOne(const DaemonId& daemon, std::span<const std::string> arguments) {
  if (const std::optional<pid_t> process = RunningProcessOf(daemon)) {
    return Fail(Errc::kAlreadyExists, "{} is running as process {}.  Stop it first.", daemon.kind, *process);
  }
  BOOST_OUTCOME_TRY(StartedDaemon started, StartedDaemon::Spawn(daemon, {arguments.begin(), arguments.end()}));
  BOOST_OUTCOME_TRY(started.AwaitReady());
  started.Release();
  return Ok();
}

Result<> StartOrStop(std::string_view action, const DaemonId& daemon, std::span<const std::string> arguments) {
  BOOST_OUTCOME_TRY(const Descriptor lock, LockDaemonControl());
  if (action == "start") return StartOne(daemon, arguments);
  BOOST_OUTCOME_TRY(StopDaemon(daemon));
  return Ok();
}

int StatusOf(Console& console, const Result<>& result) {
  if (result) return 0;
  console.ErrorLine(fmt::format("ERROR: {}", result.error().Message()));
  return 1;
}

}  // namespace

int RunClusterCommand(const Config& config, std::span<const std::string> arguments) {
  Console console;
  return StatusOf(console, Dispatch(console, config, arguments));
}

int RunDaemonCommand(const std::string& action, const std::string& kind, std::span<const std::string> arguments) {
  constexpr int kDeadWithPidFile = 1;
  constexpr int kNotRunning = 3;
  const DaemonId daemon{kind};
  Console console;
  if (action == "start" || action == "stop") return StatusOf(console, StartOrStop(action, daemon, arguments));
  if (action != "status")
    return StatusOf(console, Error{Errc::kIllegalArgument, "--daemon takes start, stop or status"});
  if (RunningProcessOf(daemon)) return 0;
  return access(daemon.PidPath().c_str(), F_OK) == 0 ? kDeadWithPidFile : kNotRunning;
}

}  // namespace sengi::fsshell
