#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/config.h"
#include "base/file.h"
#include "base/result.h"
#include "server/command_line.h"
#include "server/event_loop.h"

namespace sengi::server {

// What a daemon's main function works with.
class Daemon {
 public:
  // The whole of main(): parses the options, loads the configuration, opens the log, prepares the process and calls
  // `body`, which builds the daemon's parts and calls Serve(). An error is logged and reported to whoever started the
  // daemon. Returns the exit status.
  static int Main(const DaemonSpec& spec, int argc, char** argv, const std::function<Result<>(Daemon&)>& body);

  [[nodiscard]] const Config& config() const { return config_; }
  // As the files and the options give it now, which may differ from config().
  [[nodiscard]] Result<Config> ReadConfig() const;
  [[nodiscard]] EventLoop& loop() { return loop_; }
  // The value of one of the spec's options (empty for a flag), or nothing if it was not given.
  [[nodiscard]] std::optional<std::string> Option(std::string_view name) const;

  // Takes the pid file and runs the loop until a signal or Abort().
  Result<> Serve();
  // Tells whoever started the daemon that it serves, once the loop runs. From any thread; repeats do nothing.
  void AnnounceReady();
  // Makes Serve() return `error`. From any thread.
  void Abort(Error error);

 private:
  explicit Daemon(std::string_view name);
  Result<> Prepare(CommandLine command_line);
  void TellStarter(std::string_view message);

  std::string name_;
  CommandLine command_line_;
  Config config_;
  EventLoop loop_;
  Descriptor starter_;  // $SENGI_READY_FD.
  std::mutex failure_mutex_;
  std::optional<Error> failure_;
};

// Creates `folder` if need be and locks it for as long as the descriptor is open. The error names the process that has
// it. The lock is the file in_use.lock.
Result<Descriptor> LockFolder(const std::filesystem::path& folder);

}  // namespace sengi::server
