#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "base/file.h"
#include "base/locations.h"
#include "base/text.h"
#include "fuse/session.h"

namespace sengi::fuse {
namespace {

// Returns in the child, with a pipe for one byte that lets the parent exit with 0. It forks before the client starts
// any thread, and the child has the terminal for its errors until it serves.
Result<Descriptor> ForkUntilReady() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return ErrorFromErrno(errno, "pipe");
  const Descriptor from_child(ends[0]);
  Descriptor to_parent(ends[1]);
  const pid_t child = fork();
  if (child < 0) return ErrorFromErrno(errno, "fork");
  if (child == 0) return to_parent;
  close(to_parent.Release());
  char word = 0;
  std::_Exit(read(from_child.get(), &word, 1) == 1 ? 0 : 1);
}

Result<> LeaveTerminal(const Descriptor& to_parent) {
  const std::filesystem::path log_path = LogFile("fuse");
  BOOST_OUTCOME_TRY(CreatePrivateDirectories(log_path.parent_path()));
  BOOST_OUTCOME_TRY(const Descriptor log, OpenFile(log_path, O_WRONLY | O_CREAT | O_APPEND));
  BOOST_OUTCOME_TRY(const Descriptor nothing, OpenFile("/dev/null", O_RDWR));
  if (setsid() < 0 || chdir("/") != 0 || dup2(nothing.get(), STDIN_FILENO) < 0 ||
      dup2(nothing.get(), STDOUT_FILENO) < 0 || dup2(log.get(), STDERR_FILENO) < 0) {
    return ErrorFromErrno(errno, "cannot run in the background");
  }
  return WriteFully(to_parent.get(), "+");
}

Result<> Run(int count, char** arguments) {
  BOOST_OUTCOME_TRY(const Options options, Options::Parse(count, arguments));
  if (!options.message.empty()) return WriteFully(STDOUT_FILENO, options.message);
  // Read buffers come and go by the thousand a second. Each would otherwise be mapped and zeroed anew.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  if (options.stays_in_foreground) return MountAndServe(options, Ok);
  BOOST_OUTCOME_TRY(const Descriptor to_parent, ForkUntilReady());
  return MountAndServe(options, [&to_parent] { return LeaveTerminal(to_parent); });
}

}  // namespace
}  // namespace sengi::fuse

int main(int count, char** arguments) {
  std::string problem;
  try {
    const sengi::Result<> outcome = sengi::fuse::Run(count, arguments);
    if (outcome) return 0;
    problem = outcome.error().Message();
  } catch (const std::exception& exception) {
    problem = exception.what();
  }
  std::fprintf(stderr, "sengi-fuse: %s\n", sengi::Printable(problem).c_str());
  return 1;
}
