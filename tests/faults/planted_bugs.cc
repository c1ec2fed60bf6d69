// Preloaded into a daemon, this gives it a bug that the fault tests must then find. $PLANTED_BUG chooses which:
//
//   missing-sync   Syncs return at once.
//   crash-at-N     The daemon is killed in place of its Nth sync.
//   early-delete   Deleting a replica also deletes those beside it, which are not due yet.
#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {

bool IsPlanted(std::string_view bug) {
  const char* planted = std::getenv("PLANTED_BUG");
  return planted != nullptr && planted == bug;
}

int Sync(long call, int descriptor) {
  static std::atomic<int> syncs = 0;
  if (IsPlanted("crash-at-" + std::to_string(++syncs))) kill(getpid(), SIGKILL);

  return IsPlanted("missing-sync") ? 0 : static_cast<int>(syscall(call, descriptor));
}

void RemoveNeighbours(std::string_view path) {
  DIR* directory = opendir(std::string(path.substr(0, path.rfind('/'))).c_str());
  if (directory == nullptr) return;
  while (const dirent* entry = readdir(directory)) unlinkat(dirfd(directory), entry->d_name, 0);
  closedir(directory);
}

}  // namespace

extern "C" {

[[gnu::visibility("default")]] int fsync(int descriptor) { return Sync(SYS_fsync, descriptor); }
[[gnu::visibility("default")]] int fdatasync(int descriptor) { return Sync(SYS_fdatasync, descriptor); }

[[gnu::visibility("default")]] int unlink(const char* path) noexcept {
  const int result = unlinkat(AT_FDCWD, path, 0);
  if (result == 0 && IsPlanted("early-delete") && std::string_view(path).find("/blocks/") != std::string_view::npos) {
    RemoveNeighbours(path);
  }
  return result;
}
}
