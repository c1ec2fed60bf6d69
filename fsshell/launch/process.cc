#include "fsshell/launch/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace sengi::fsshell {
namespace {

std::vector<char*> PointersTo(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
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

}  // namespace

Result<Pipe> Pipe::Create() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return ErrorFromErrno(errno, "pipe");
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

Result<pid_t> SpawnProcess(const ProcessSpec& spec) {
  const int count = static_cast<int>(spec.descriptors.size());
  // Copies above the numbers to fill, so that no move overwrites the source of a later one.
  std::vector<Descriptor> sources;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; number < count; ++number) {
    sources.emplace_back(fcntl(spec.descriptors[number], F_DUPFD_CLOEXEC, count));
    posix_spawn_file_actions_adddup2(&actions, sources.back().get(), number);
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, count);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | (spec.has_own_session ? POSIX_SPAWN_SETSID : 0));
  pid_t process = 0;
  const int problem =
      posix_spawnp(&process, spec.command[0].c_str(), &actions, &attributes, PointersTo(spec.command).data(),
                   PointersTo(EnvironmentWith(spec.environment)).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (problem != 0) return ErrorFromErrno(problem, spec.command[0]);
  return process;
}

int AwaitProcess(pid_t process) {
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

Error ReplaceProcess(const std::vector<std::string>& command) {
  std::signal(SIGPIPE, SIG_DFL);
  execv(command[0].c_str(), PointersTo(command).data());
  return ErrorFromErrno(errno, command[0]);
}

}  // namespace sengi::fsshell
