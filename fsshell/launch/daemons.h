#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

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

class StartingDaemon {
 public:
  // In a session of its own, with none of our descriptors.
  static Result<StartingDaemon> Spawn(const DaemonId& daemon, std::vector<std::string> arguments);

  // The error is the daemon's own message. After one the process has ended.
  Result<> AwaitReady();
  void Cancel();

  [[nodiscard]] const DaemonId& id() const { return id_; }

 private:
  StartingDaemon(DaemonId id, pid_t process, Descriptor news)
      : id_(std::move(id)), process_(process), news_(std::move(news)) {}

  DaemonId id_;
  pid_t process_;
  Descriptor news_;
};

// Returns when it has ended, with false if it was not running.
Result<bool> StopDaemon(const DaemonId& daemon);

}  // namespace sengi::fsshell
