#include "fsshell/launch/daemons.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "base/locations.h"
#include "base/text.h"

namespace sengi::fsshell {
namespace {

// A DataNode that cannot reach its NameNode never gets ready, and goes on trying.
constexpr int kDataNodeStartSeconds = 60;
constexpr int kDefaultStopSeconds = 30;

bool BecomesReadable(int descriptor, int millis) {
  pollfd watched{.fd = descriptor, .events = POLLIN};
  return poll(&watched, 1, millis) > 0;
}

std::filesystem::path LogOf(const DaemonId& daemon) { return LogFile(daemon.kind, daemon.identity); }

}  // namespace

std::filesystem::path DaemonId::Program() const { return InstallDirectory() / "libexec" / ("sengi-" + kind); }

std::filesystem::path DaemonId::PidPath() const { return PidFile(kind, identity); }

std::optional<pid_t> RunningProcessOf(const DaemonId& daemon) {
  const Result<Descriptor> file = OpenFile(daemon.PidPath(), O_RDONLY);
  if (!file || flock(file.value().get(), LOCK_SH | LOCK_NB) == 0) return std::nullopt;
  const Result<std::string> text = ReadWholeFile(daemon.PidPath());
  const std::optional<pid_t> process = text ? ParseInteger<pid_t>(Trim(text.value())) : std::nullopt;
  return process > 0 ? process : std::nullopt;
}

Result<Descriptor> LockDaemonControl() {
  const std::filesystem::path path = PidFile("control").replace_extension(".lock");
  BOOST_OUTCOME_TRY(CreatePrivateDirectories(path.parent_path()));
  BOOST_OUTCOME_TRY(Descriptor file, OpenFile(path, O_RDWR | O_CREAT | O_NOFOLLOW));
  if (flock(file.get(), LOCK_EX) != 0) return ErrorFromErrno(errno, path.native());
  return file;
}

Result<StartedDaemon> StartedDaemon::Spawn(const DaemonId& daemon, std::vector<std::string> arguments,
                                           std::optional<int> witness) {
  // What a crash prints goes here, as in Hadoop.
  const std::filesystem::path output_path = LogOf(daemon).replace_extension(".out");
  BOOST_OUTCOME_TRY(CreatePrivateDirectories(output_path.parent_path()));
  BOOST_OUTCOME_TRY(const Descriptor output, OpenFile(output_path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW));
  BOOST_OUTCOME_TRY(const Descriptor nothing, OpenFile("/dev/null", O_RDONLY));
  BOOST_OUTCOME_TRY(Pipe news, Pipe::Create());
  arguments.insert(arguments.begin(), daemon.Program());
  ChildOptions options{.own_session = true,
                       .environment = {{"SENGI_READY_FD", "3"}},
                       .descriptors = {nothing.get(), output.get(), output.get(), news.writer.get()}};
  if (!daemon.identity.empty()) options.environment["HADOOP_IDENT_STRING"] = daemon.identity;
  Pipe lifeline;
  if (witness) {
    BOOST_OUTCOME_TRY(lifeline, Pipe::Create());
    options.descriptors.insert(options.descriptors.end(), {*witness, lifeline.reader.get()});
  }
  BOOST_OUTCOME_TRY(ChildProcess process, ChildProcess::Start(arguments, options));
  // The kernel now kills the daemon when our end of the pipe closes, however that comes about.
  const int end = lifeline.reader.get();
  if (witness && (fcntl(end, F_SETOWN, process.pid()) != 0 || fcntl(end, F_SETSIG, SIGKILL) != 0 ||
                  fcntl(end, F_SETFL, O_ASYNC) != 0)) {
    return ErrorFromErrno(errno, "fcntl");
  }
  return StartedDaemon(daemon, std::move(process), std::move(news.reader), std::move(lifeline.writer));
}

Result<> StartedDaemon::AwaitReady() {
  if (!BecomesReadable(news_.get(), id_.kind == "datanode" ? kDataNodeStartSeconds * 1000 : -1)) {
    return Fail(Errc::kTimedOut, "The datanode has not joined its NameNode in {} s. See {}", kDataNodeStartSeconds,
                LogOf(id_).native());
  }
  char buffer[4096];
  BOOST_OUTCOME_TRY(const size_t count, ReadFully(news_.get(), buffer));
  const std::string_view message = Trim({buffer, count});
  if (message == "ready") return Ok();
  const int status = process_.Wait();
  if (!message.empty()) return Fail(Errc::kServiceFailed, "The {} did not start: {}", id_.kind, message);
  return Fail(Errc::kServiceFailed, "The {} ended with status {} before it served. See {}", id_.kind, status,
              LogOf(id_).native());
}

Result<bool> StopDaemon(const DaemonId& daemon) {
  const std::optional<pid_t> process = RunningProcessOf(daemon);
  if (process) {
    // Unlike the number, this descriptor cannot come to mean another process.
    const Descriptor handle(static_cast<int>(syscall(SYS_pidfd_open, *process, 0)));
    if (!handle && errno != ESRCH) return ErrorFromErrno(errno, fmt::format("process {}", *process));
    const int seconds =
        ParseInteger<uint16_t>(EnvironmentValue("HADOOP_STOP_TIMEOUT").value_or("")).value_or(kDefaultStopSeconds);
    for (const int signal : {SIGTERM, SIGKILL}) {
      if (!handle || RunningProcessOf(daemon) != process) break;
      if (syscall(SYS_pidfd_send_signal, handle.get(), signal, nullptr, 0) != 0 && errno != ESRCH) {
        return ErrorFromErrno(errno, fmt::format("process {}", *process));
      }
      if (BecomesReadable(handle.get(), signal == SIGKILL ? -1 : seconds * 1000)) break;
    }
  }
  if (!RunningProcessOf(daemon)) unlink(daemon.PidPath().c_str());
  return process.has_value();
}

}  // namespace sengi::fsshell
