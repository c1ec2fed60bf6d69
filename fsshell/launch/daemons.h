#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/child_process.h"
#include "base/file.h"
#include "base/result.h"

// Starts, finds and stops the daemons of this host.
namespace sengi::fsshell {

struct DaemonId {
  std::string kind;      // "namenode" or "datanode".
  std::string identity;  // Its $HADOOP_IDENT_STRING, if not ours.

  [[nodiscard]] std::filesystem::path Program() const;
  [[nodiscard]] std::filesystem::path PidPath() const;
};

// A daemon holds a lock on its pid file, so a file that outlived it is never believed.
std::optional<pid_t> RunningProcessOf(const DaemonId& daemon);

// Held by whoever starts or stops daemons, so that two who race do so one after the other.
Result<Descriptor> LockDaemonControl();

// A daemon that this process started, in a session of its own. Destroying this kills it, unless it was released.
class StartedDaemon {
 public:
  // With a `witness`, it is a daemon for tests: it holds that descriptor while it lives, and dies with this process.
  static Result<StartedDaemon> Spawn(const DaemonId& daemon, std::vector<std::string> arguments,
                                     std::optional<int> witness = std::nullopt);

  // The error is the daemon's own message.
  Result<> AwaitReady();
  void Release() { process_.Release(); }

 private:
  StartedDaemon(DaemonId id, ChildProcess process, Descriptor news, Descriptor lifeline)
      : id_(std::move(id)), process_(std::move(process)), news_(std::move(news)), lifeline_(std::move(lifeline)) {}

  DaemonId id_;
  ChildProcess process_;
  Descriptor news_;
  Descriptor lifeline_;
};

// Returns when it has ended, with false if it was not running.
Result<bool> StopDaemon(const DaemonId& daemon);

}  // namespace sengi::fsshell
