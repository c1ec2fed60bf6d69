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

std::vector<std::string> EnvironmentWith(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

int ShellStatusOf(int status) { return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status); }

// This process may ignore SIGPIPE, which the child's pipelines rely on, and may block other signals.
void SetAttributes(posix_spawnattr_t& attributes, const ChildOptions& options) {
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  const int grouping = options.own_session ? POSIX_SPAWN_SETSID : options.own_group ? POSIX_SPAWN_SETPGROUP : 0;
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | grouping);
}

}  // namespace

Result<Pipe> Pipe::Create() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return ErrorFromErrno(errno, "pipe");
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

Result<ChildProcess> ChildProcess::Start(const std::vector<std::string>& arguments, const ChildOptions& options) {
  Pipe in;
  Pipe out;
  std::map<int, int> sources;  // By the child's number.
  for (const int descriptor : options.descriptors) sources.emplace(sources.size(), descriptor);
  if (options.pipe_input) {
    BOOST_OUTCOME_TRY(in, Pipe::Create());
    sources[STDIN_FILENO] = in.reader.get();
  }
  if (options.pipe_output) {
    BOOST_OUTCOME_TRY(out, Pipe::Create());
    sources[STDOUT_FILENO] = out.writer.get();
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Copies above the numbers to fill, so that no move overwrites the source of a later one.
  const int first_unused = sources.empty() ? 0 : sources.rbegin()->first + 1;
  std::vector<Descriptor> copies;
  for (const auto& [number, source] : sources) {
    copies.emplace_back(fcntl(source, F_DUPFD_CLOEXEC, first_unused));
    if (!copies.back()) {
      const int problem = errno;
      posix_spawn_file_actions_destroy(&actions);
      return ErrorFromErrno(problem, "cannot run " + arguments[0]);
    }
    posix_spawn_file_actions_adddup2(&actions, copies.back().get(), number);
  }
  if (!options.descriptors.empty()) posix_spawn_file_actions_addclosefrom_np(&actions, first_unused);
  if (!options.directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, options.directory.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  SetAttributes(attributes, options);
  pid_t pid = 0;
  const int problem = posix_spawnp(&pid, arguments[0].c_str(), &actions, &attributes, Pointers(arguments).data(),
                                   Pointers(EnvironmentWith(options.environment)).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (problem != 0) return ErrorFromErrno(problem, "cannot run " + arguments[0]);
  ChildProcess child;
  child.input = std::move(in.writer);
  child.output = std::move(out.reader);
  child.pid_ = pid;
  child.own_group_ = options.own_group;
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
  return ShellStatusOf(status);
}

std::optional<int> ChildProcess::Poll() {
  int status = 0;
  if (waitpid(pid_, &status, WNOHANG) <= 0) return std::nullopt;
  pid_ = 0;
  return ShellStatusOf(status);
}

void ChildProcess::Kill(int signal) const {
  if (pid_ != 0) kill(own_group_ ? -pid_ : pid_, signal);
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
  std::signal(SIGPIPE, SIG_DFL);
  execvp(arguments[0].c_str(), Pointers(arguments).data());
  return ErrorFromErrno(errno, "cannot run " + arguments[0]);
}

}  // namespace sengi
