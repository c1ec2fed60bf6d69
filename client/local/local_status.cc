#include "client/local/local_status.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <map>
#include <mutex>

#include "base/account.h"

namespace sengi::client {
namespace {

// Each page reads all the names again, so pages are large.
constexpr size_t kPageEntries = 65'536;

// Look-ups may ask a directory service.
class NameCache {
 public:
  explicit NameCache(std::string (*look_up)(unsigned)) : look_up_(look_up) {}

  std::string NameOf(unsigned id) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = names_.try_emplace(id);
    if (is_new) entry->second = look_up_(id);
    return entry->second;
  }

 private:
  std::string (*look_up_)(unsigned);
  std::mutex mutex_;
  std::map<unsigned, std::string> names_;
};

int64_t MillisOf(const timespec& time) { return (time.tv_sec * 1000) + (time.tv_nsec / 1'000'000); }

// `name` is the file as seen from `directory`.
Result<FileStatus> StatAt(int directory, const char* name, std::string path, int flags) {
  static NameCache users(UserNameOf);
  static NameCache groups(GroupNameOf);
  struct stat found{};
  if (fstatat(directory, name, &found, flags) != 0) {
    return errno == ENOENT || errno == ENOTDIR ? Error{Errc::kNotFound} : ErrorFromErrno(errno, path);
  }
  FileStatus status{.path = std::move(path),
                    .type = S_ISDIR(found.st_mode) ? FileType::kDirectory : FileType::kFile,
                    .length = static_cast<uint64_t>(found.st_size),
                    .mode = static_cast<uint16_t>(found.st_mode & (ACCESSPERMS | S_ISVTX)),
                    .owner = users.NameOf(found.st_uid),
                    .group = groups.NameOf(found.st_gid),
                    .modification_time = MillisOf(found.st_mtim),
                    .access_time = MillisOf(found.st_atim),
                    .replication = 1,
                    .block_size = kLocalBlockBytes,
                    .file_id = found.st_ino};
  if (S_ISLNK(found.st_mode)) {
    std::error_code problem;
    status.type = FileType::kSymlink;
    status.symlink_target = std::filesystem::read_symlink(status.path, problem);
    if (problem) return ErrorFromErrno(problem.value(), status.path);
  }
  return status;
}

Result<std::vector<std::string>> NamesAfter(DIR* directory, const std::string& path, std::string_view start_after) {
  std::vector<std::string> names;
  while (true) {
    errno = 0;
    const dirent* entry = readdir(directory);  // NOLINT(concurrency-mt-unsafe): the stream is this thread's.
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name > start_after && name != "." && name != "..") names.emplace_back(name);
  }
  if (errno != 0) return ErrorFromErrno(errno, path);
  return names;
}

}  // namespace

Result<FileStatus> StatLocalFile(std::string path, bool follow_link) {
  const std::string name = path;
  return StatAt(AT_FDCWD, name.c_str(), std::move(path), follow_link ? 0 : AT_SYMLINK_NOFOLLOW);
}

Result<ListingPage> ListLocalDirectory(const std::string& path, std::string_view start_after) {
  ListingPage page;
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(opendir(path.c_str()), closedir);
  if (!directory) {
    if (errno != ENOTDIR) return ErrorFromErrno(errno, path);
    BOOST_OUTCOME_TRY(FileStatus file, StatLocalFile(path, true));
    page.entries.push_back(std::move(file));
    return page;
  }
  BOOST_OUTCOME_TRY(std::vector<std::string> names, NamesAfter(directory.get(), path, start_after));
  page.has_more = names.size() > kPageEntries;
  if (page.has_more) {
    std::ranges::nth_element(names, names.begin() + kPageEntries);
    names.resize(kPageEntries);
  }
  std::ranges::sort(names);
  for (const std::string& name : names) {
    Result<FileStatus> entry = StatAt(dirfd(directory.get()), name.c_str(), JoinPath(path, name), AT_SYMLINK_NOFOLLOW);
    if (entry) page.entries.push_back(std::move(entry.value()));
    if (!entry && entry.error().code != Errc::kNotFound) return entry.error();
  }
  return page;
}

}  // namespace sengi::client
