#include "fsshell/launch/disposable_cluster.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <map>
#include <pugixml.hpp>

#include "base/child_process.h"
#include "base/locations.h"
#include "fsshell/command.h"
#include "fsshell/console.h"
#include "fsshell/help.h"
#include "fsshell/launch/local_daemons.h"

namespace sengi::fsshell {
namespace {

using Words = std::span<const std::string>;

// As `env` and `timeout` do, to tell their own failure from the command's.
constexpr int kOwnFailure = 125;
constexpr std::string_view kUsage =
    "Usage: sengi-cluster [--datanodes N] [-D key=value]... [--] [COMMAND [ARGUMENTS]]\n"
    "Starts a cluster on free ports and in a temporary folder, and removes it in the end.\n"
    "With a command, runs that with the cluster in its environment, and exits with its status.\n"
    "Without one, prints that environment as NAME=VALUE lines, closes its output and waits for a signal.";

// Another process removes the folder, once this one and all who hold the witness have gone. So even SIGKILL leaves
// nothing behind.
class ScratchFolder {
 public:
  static Result<ScratchFolder> Create() {
    std::string path = std::filesystem::absolute(EnvironmentValue("TMPDIR").value_or("/tmp")) / "sengi-cluster-XXXXXX";
    BOOST_OUTCOME_TRY(const Descriptor nowhere, OpenFile("/dev/null", O_WRONLY));
    if (mkdtemp(path.data()) == nullptr) return ErrorFromErrno(errno, path);
    const ChildOptions options{
        .pipe_input = true, .own_session = true, .descriptors = {-1, nowhere.get(), STDERR_FILENO}};
    BOOST_OUTCOME_TRY(ChildProcess remover,
                      ChildProcess::Start({"/bin/sh", "-c", R"(read -r _; command -p rm -rf "$0")", path}, options));
    return ScratchFolder(path, std::move(remover));
  }

  ScratchFolder(ScratchFolder&&) = default;
  ~ScratchFolder() {
    remover_.input = Descriptor();
    if (remover_.pid() != 0) remover_.Wait();
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] int witness() const { return remover_.input.get(); }

 private:
  ScratchFolder(std::filesystem::path path, ChildProcess remover)
      : path_(std::move(path)), remover_(std::move(remover)) {}

  std::filesystem::path path_;
  ChildProcess remover_;
};

// While the socket is bound but not listening, the kernel hands the port to nobody else, yet a daemon can take it.
struct ReservedPort {
  static Result<ReservedPort> Create() {
    Descriptor holder(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int on = 1;
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (!holder || setsockopt(holder.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) != 0 ||
        bind(holder.get(), generic, size) != 0 || getsockname(holder.get(), generic, &size) != 0) {
      return ErrorFromErrno(errno, "Cannot reserve a port");
    }
    return ReservedPort{std::move(holder), fmt::format("127.0.0.1:{}", ntohs(address.sin_port))};
  }

  Descriptor holder;
  std::string address;
};

// Sets in `config` what the options say, and leaves the command in `words`. Returns the number of DataNodes.
Result<int> ParseOptions(Config& config, Words& words) {
  int datanodes = 1;
  while (true) {
    BOOST_OUTCOME_TRY(ApplyGenericOptions(config, words));
    if (words.size() < 2 || words[0] != "--datanodes") break;
    BOOST_OUTCOME_TRY(datanodes, ParseDataNodeCount(words[1]));
    words = words.subspan(2);
  }
  if (words.empty() || !words[0].starts_with('-')) return datanodes;
  if (words[0] != "--") return Fail(Errc::kIllegalArgument, "Illegal option {}\n{}", words[0], kUsage);
  words = words.subspan(1);
  return datanodes;
}

// Into both files: in Java, hdfs-default.xml outranks core-site.xml, and some programs read only the latter.
Result<> WriteSiteFiles(const Config& config, const std::filesystem::path& folder) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("configuration");
  for (const std::string& key : config.Keys()) {
    pugi::xml_node property = root.append_child("property");
    property.append_child("name").text() = key.c_str();
    property.append_child("value").text() = config.Text(key).c_str();
  }
  for (const char* name : {"core-site.xml", "hdfs-site.xml"}) {
    if (!document.save_file((folder / name).c_str())) return ErrorFromErrno(errno, (folder / name).native());
  }
  return Ok();
}

// From here on they wait for sigwaitinfo. One that is ignored, as under nohup, stays so.
sigset_t BlockSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  std::signal(SIGCHLD, SIG_DFL);
  for (const int number : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, number);
  }
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

Result<int> RunCommand(Words command, const sigset_t& signals) {
  const std::string home = InstallDirectory();
  const std::string path =
      fmt::format("{0}/bin:{0}/sbin:{1}", home, EnvironmentValue("PATH").value_or("/usr/bin:/bin"));
  setenv("PATH", path.c_str(), 1);
  BOOST_OUTCOME_TRY(ChildProcess child, ChildProcess::Start({command.begin(), command.end()}));
  for (siginfo_t event{};;) {
    if (const std::optional<int> status = child.Poll()) return *status;
    const int number = sigwaitinfo(&signals, &event);
    // What the terminal sends has reached the command already.
    if (number > 0 && number != SIGCHLD && event.si_code != SI_KERNEL) child.Kill(number);
  }
}

Result<int> PrintAndWait(const std::map<std::string, std::string>& environment, sigset_t signals) {
  std::string lines;
  for (const auto& [name, value] : environment) lines += fmt::format("{}={}\n", name, value);
  BOOST_OUTCOME_TRY(WriteFully(STDOUT_FILENO, lines));
  close(STDOUT_FILENO);
  sigdelset(&signals, SIGCHLD);  // A test may kill a daemon on purpose.
  while (sigwaitinfo(&signals, nullptr) < 0) {
  }
  return 0;
}

Result<int> Run(Words words) {
  Config config;
  BOOST_OUTCOME_TRY(const int datanodes, ParseOptions(config, words));
  const sigset_t signals = BlockSignals();
  BOOST_OUTCOME_TRY(const ScratchFolder folder, ScratchFolder::Create());
  BOOST_OUTCOME_TRY(const ReservedPort rpc, ReservedPort::Create());
  BOOST_OUTCOME_TRY(const ReservedPort http, ReservedPort::Create());
  const std::pair<std::string_view, std::string> defaults[] = {
      {"fs.defaultFS", "hdfs://" + rpc.address},
      {"dfs.namenode.http-address", http.address},
      {"dfs.datanode.address", "127.0.0.1:0"},
      {"dfs.datanode.ipc.address", "127.0.0.1:0"},
      {"dfs.datanode.http.address", "127.0.0.1:0"},
      {"dfs.replication", std::to_string(std::clamp(datanodes, 1, 3))},
      {"sengi.data.dir", folder.path()},
      {"hadoop.tmp.dir", folder.path()},
  };
  for (const auto& [key, value] : defaults) {
    if (!config.IsSet(key)) config.Set(key, value);
  }
  BOOST_OUTCOME_TRY(WriteSiteFiles(config, folder.path()));
  // With the folders of logs and pid files, a stop-dfs.sh in the command cannot reach the user's own cluster.
  const std::map<std::string, std::string> environment = {
      {"HADOOP_CONF_DIR", folder.path()},
      {"HADOOP_HOME", InstallDirectory()},
      {"HADOOP_LOG_DIR", folder.path()},
      {"HADOOP_PID_DIR", folder.path()},
      {"SENGI_CLUSTER_DIR", folder.path()},
      {"SENGI_HDFS_URL", config.Text("fs.defaultFS")},
      {"SENGI_WEB_URL", "http://" + config.Text("dfs.namenode.http-address")},
  };
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  BOOST_OUTCOME_TRY(const auto daemons, StartLocalDaemons(config, true, datanodes, folder.witness()));
  return words.empty() ? PrintAndWait(environment, signals) : RunCommand(words, signals);
}

}  // namespace

int RunDisposableCluster(Words words) {
  if (words.size() == 1 && IsHelpOption(words[0])) {
    Console().Line("{}", kUsage);
    return 0;
  }
  const Result<int> status = Run(words);
  if (!status) Console().ErrorLine(fmt::format("sengi-cluster: {}", status.error().Message()));
  return status ? status.value() : kOwnFailure;
}

}  // namespace sengi::fsshell
