#pragma once

#include <sys/types.h>

#include <csignal>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/file.h"
#include "base/result.h"

namespace sengi {

struct Pipe {
  static Result<Pipe> Create();

  Descriptor reader;
  Descriptor writer;
};

struct ChildOptions {
  bool pipe_input = false;  // Otherwise the child shares this process's stream.
  bool pipe_output = false;
  // A group can be killed whole, and the terminal's Ctrl-C does not reach it.
  bool own_group = false;
  std::string directory{};
  bool own_session = false;                          // For a daemon: it has no terminal at all.
  std::map<std::string, std::string> environment{};  // On top of this process's.
  // If given, these become its descriptors 0, 1, 2 and so on, and it inherits no others. A pipe replaces its entry.
  std::vector<int> descriptors{};
};

// A program that this process started. Destroying it kills the program, unless it has been waited for.
class ChildProcess {
 public:
  // The first argument is looked up on the PATH.
  static Result<ChildProcess> Start(const std::vector<std::string>& arguments, const ChildOptions& options = {});
  ChildProcess(ChildProcess&& other) noexcept
      : input(std::move(other.input)),
        output(std::move(other.output)),
        pid_(std::exchange(other.pid_, 0)),
        own_group_(other.own_group_) {}
  ~ChildProcess();

  // The status as a shell gives it: 128 and more for a signal. Call it once.
  int Wait();
  // The status if it has ended, and then it counts as waited for.
  std::optional<int> Poll();
  void Kill(int signal = SIGKILL) const;
  // Lets it outlive this object.
  void Release() { pid_ = 0; }
  // 0 once it has been waited for or released.
  [[nodiscard]] pid_t pid() const { return pid_; }

  Descriptor input;
  Descriptor output;

 private:
  ChildProcess() = default;

  pid_t pid_ = 0;
  bool own_group_ = false;
};

struct ChildOutput {
  int status = 0;
  std::string output;
};

Result<ChildOutput> RunAndCapture(const std::vector<std::string>& arguments, size_t max_output_bytes);

// Replaces this process, so it returns only to say why it could not.
Error Execute(const std::vector<std::string>& arguments);

}  // namespace sengi
