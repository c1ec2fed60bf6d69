#include "base/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace sengi {
namespace {

std::vector<char*> Pointers(const std::vector<std::string>& arguments) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) pointers.push_back(const_cast<char*>(argument.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Result<> MakePipe(Descriptor& read_end, Descriptor& write_end) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return ErrorFromErrno(errno, "pipe");
  read_end = Descriptor(ends[0]);
  write_end = Descriptor(ends[1]);
  return Ok();
}

}  // namespace

Result<ChildProcess> ChildProcess::Start(const std::vector<std::string>& arguments, const ChildOptions& options) {
  ChildProcess child;
  child.own_group_ = options.own_group;
  Descriptor its_input;
  Descriptor its_output;
  if (options.pipe_input) {
    BOOST_OUTCOME_TRY(MakePipe(its_input, child.input));
  }
  if (options.pipe_output) {
    BOOST_OUTCOME_TRY(MakePipe(child.output, its_output));
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (its_input) posix_spawn_file_actions_adddup2(&actions, its_input.get(), STDIN_FILENO);
  if (its_output) posix_spawn_file_actions_adddup2(&actions, its_output.get(), STDOUT_FILENO);
  if (!options.directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, options.directory.c_str());
  // This process may ignore SIGPIPE, which the child's pipelines rely on.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t defaults;
  sigemptyset(&defaults);
  sigaddset(&defaults, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &defaults);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | (options.own_group ? POSIX_SPAWN_SETPGROUP : 0));
  pid_t pid = 0;
  const int problem =
      posix_spawnp(&pid, arguments[0].c_str(), &actions, &attributes, Pointers(arguments).data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (problem != 0) return ErrorFromErrno(problem, "cannot run " + arguments[0]);
  child.pid_ = pid;
  return child;
}

ChildProcess::~ChildProcess() {
  if (pid_ == 0) return;
  Kill();
  Wait();
}

int ChildProcess::Wait() {
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void ChildProcess::Kill() const {
  if (pid_ != 0) kill(own_group_ ? -pid_ : pid_, SIGKILL);
}

Result<ChildOutput> RunAndCapture(const std::vector<std::string>& arguments, size_t max_output_bytes) {
  BOOST_OUTCOME_TRY(ChildProcess child, ChildProcess::Start(arguments, {.pipe_output = true}));
  std::string output;
  std::array<char, 4096> buffer{};
  for (size_t size = buffer.size(); size == buffer.size();) {
    BOOST_OUTCOME_TRY(size, ReadFully(child.output.get(), buffer));
    output.append(buffer.data(), size);
    if (output.size() > max_output_bytes) {
      return Fail(Errc::kIo, "the command printed more than {} bytes", max_output_bytes);
    }
  }
  return ChildOutput{child.Wait(), std::move(output)};
}

Error Execute(const std::vector<std::string>& arguments) {
  execvp(arguments[0].c_str(), Pointers(arguments).data());
  return ErrorFromErrno(errno, "cannot run " + arguments[0]);
}

}  // namespace sengi
