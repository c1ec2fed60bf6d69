#include "client/local/local_file_system.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "base/account.h"
#include "base/file.h"
#include "client/local/local_status.h"
#include "client/local/local_streams.h"

namespace sengi::client {
namespace {

// A path with its terminating NUL, for the length of one system call.
class CPath {
 public:
  explicit CPath(std::string_view path) : path_(path) {}
  operator const char*() const { return path_.c_str(); }  // NOLINT(google-explicit-constructor)

 private:
  std::string path_;
};

Result<> Checked(int returned, std::string_view path) { return returned == 0 ? Ok() : ErrorFromErrno(errno, path); }

timespec TimeOf(int64_t millis) {
  if (millis < 0) return {.tv_nsec = UTIME_OMIT};
  return {.tv_sec = millis / 1000, .tv_nsec = millis % 1000 * 1'000'000};
}

class LocalFileSystem final : public FileSystem {
 public:
  explicit LocalFileSystem(uint16_t umask) : umask_(umask) {}

  [[nodiscard]] const Uri& Root() const override { return root_; }
  [[nodiscard]] const std::string& User() const override { return LoginName(); }
  [[nodiscard]] std::string HomeDirectory() const override { return sengi::HomeDirectory(); }

  Result<std::string> WorkingDirectory() override {
    std::error_code problem;
    std::string path = std::filesystem::current_path(problem);
    if (problem) return ErrorFromErrno(problem.value(), "The working directory");
    return path;
  }

  Result<FileStatus> Stat(std::string_view path) override { return StatLocalFile(std::string(path), true); }
  Result<FileStatus> LinkStat(std::string_view path) override { return StatLocalFile(std::string(path), false); }

  Result<ListingPage> ListPage(std::string_view path, std::string_view start_after, bool /*with_blocks*/) override {
    return ListLocalDirectory(std::string(path), start_after);
  }

  Result<std::unique_ptr<FileReader>> Open(std::string_view path, const OpenOptions& /*options*/) override {
    BOOST_OUTCOME_TRY(Descriptor file, OpenFile(path, O_RDONLY));
    return ReaderOfLocalFile(std::move(file), std::string(path));
  }

  Result<std::unique_ptr<FileWriter>> Create(std::string_view path, const CreateOptions& options) override {
    const int flags = O_WRONLY | O_CREAT | (options.overwrite ? O_TRUNC : O_EXCL);
    const mode_t mode = options.mode.value_or(0666) & ~(options.apply_umask ? umask_ : 0);
    Result<Descriptor> file = OpenFile(path, flags, mode);
    if (!file && file.error().code == Errc::kNotFound && options.create_parents) {
      BOOST_OUTCOME_TRY(Mkdirs(ParentOf(path), {}));
      file = OpenFile(path, flags, mode);
    }
    if (!file) return file.error();
    if (!options.apply_umask) {
      BOOST_OUTCOME_TRY(Checked(fchmod(file.value().get(), mode), path));
    }
    return WriterOfLocalFile(std::move(file.value()), std::string(path));
  }

  Result<std::unique_ptr<FileWriter>> Append(std::string_view path, const AppendOptions& /*options*/) override {
    BOOST_OUTCOME_TRY(Descriptor file, OpenFile(path, O_WRONLY | O_APPEND));
    return WriterOfLocalFile(std::move(file), std::string(path));
  }

  Result<> Mkdirs(std::string_view path, const MkdirOptions& options) override {
    const mode_t mode = options.mode.value_or(0777) & ~(options.apply_umask ? umask_ : 0);
    Result<> made = Checked(mkdir(CPath(path), mode), path);
    if (!made && made.error().code == Errc::kNotFound && options.create_parents) {
      BOOST_OUTCOME_TRY(Mkdirs(ParentOf(path), {}));
      made = Checked(mkdir(CPath(path), mode), path);
    }
    if (made) return options.apply_umask ? Ok() : SetPermission(path, mode);
    return IsDirectory(path) ? Ok() : made;
  }

  Result<> Rename(std::string_view from, std::string_view to, const RenameOptions& options) override {
    if (!options.overwrite) {
      if (renameat2(AT_FDCWD, CPath(from), AT_FDCWD, CPath(to), RENAME_NOREPLACE) == 0) return Ok();
      // EINVAL comes from file systems that lack the flag, NFS among them.
      if (errno != EINVAL) return ErrorFromErrno(errno, errno == EEXIST ? to : from);
      if (LinkStat(to)) return ErrorFromErrno(EEXIST, to);
    }
    return Checked(rename(CPath(from), CPath(to)), from);
  }

  Result<bool> Move(std::string_view from, std::string_view to) override {
    const std::string target = IsDirectory(to) ? JoinPath(to, NameOf(from)) : std::string(to);
    if (target == from) return LinkStat(from).has_value();
    if (IsWithin(target, from)) return false;
    const Result<> moved = Rename(from, target, {});
    if (moved) return true;
    const Errc code = moved.error().code;
    if (code == Errc::kNotFound || code == Errc::kAlreadyExists || code == Errc::kParentNotDirectory) return false;
    return moved.error();
  }

  Result<bool> Delete(std::string_view path, bool recursive) override {
    if (path == "/") return false;
    std::error_code problem;
    const bool removed =
        recursive ? std::filesystem::remove_all(path, problem) > 0 : std::filesystem::remove(path, problem);
    if (problem) return ErrorFromErrno(problem.value(), path);
    return removed;
  }

  Result<> CreateSymlink(std::string_view target, std::string_view link, bool create_parents) override {
    if (create_parents) {
      BOOST_OUTCOME_TRY(Mkdirs(ParentOf(link), {}));
    }
    return Checked(symlink(CPath(target), CPath(link)), link);
  }

  Result<> SetPermission(std::string_view path, uint16_t mode) override {
    return Checked(chmod(CPath(path), mode & (ACCESSPERMS | S_ISVTX)), path);
  }

  Result<> SetOwner(std::string_view path, std::string_view owner, std::string_view group) override {
    const std::optional<uid_t> uid = owner.empty() ? static_cast<uid_t>(-1) : UserIdOf(std::string(owner));
    const std::optional<gid_t> gid = group.empty() ? static_cast<gid_t>(-1) : GroupIdOf(std::string(group));
    if (!uid) return Fail(Errc::kIo, "chown: invalid user: '{}'", owner);
    if (!gid) return Fail(Errc::kIo, "chown: invalid group: '{}'", group);
    return Checked(chown(CPath(path), *uid, *gid), path);
  }

  Result<> SetTimes(std::string_view path, int64_t modification_time, int64_t access_time) override {
    const timespec times[] = {TimeOf(access_time), TimeOf(modification_time)};
    return Checked(utimensat(AT_FDCWD, CPath(path), times, 0), path);
  }

  Result<> CheckAccess(std::string_view path, uint8_t permissions) override {
    return Checked(faccessat(AT_FDCWD, CPath(path), permissions, AT_EACCESS), path);
  }

  Result<bool> Truncate(std::string_view path, uint64_t length) override {
    BOOST_OUTCOME_TRY(const FileStatus status, Stat(path));
    if (length > status.length) {
      return Fail(Errc::kIllegalArgument, "Cannot truncate to a larger file size. Current size: {}, truncate size: {}.",
                  status.length, length);
    }
    BOOST_OUTCOME_TRY(Checked(truncate(CPath(path), static_cast<off_t>(length)), path));
    return true;
  }

  Result<ContentSummary> Summarize(std::string_view path) override {
    ContentSummary summary;
    std::vector<std::string> directories;
    const auto count = [&](FileStatus&& entry) {
      ++(entry.IsDirectory() ? summary.directories : summary.files);
      if (entry.IsFile()) summary.length += entry.length;
      if (entry.IsDirectory()) directories.push_back(std::move(entry.path));
      return Ok();
    };
    BOOST_OUTCOME_TRY(FileStatus top, Stat(path));
    BOOST_OUTCOME_TRY(count(std::move(top)));
    while (!directories.empty()) {
      const std::string directory = std::move(directories.back());
      directories.pop_back();
      BOOST_OUTCOME_TRY(ForEachEntry(directory, count));
    }
    summary.usage = {.names = summary.files + summary.directories, .space_consumed = summary.length};
    return summary;
  }

  Result<FsStatus> Status(std::string_view path) override {
    struct statvfs volume{};
    BOOST_OUTCOME_TRY(Checked(statvfs(CPath(path), &volume), path));
    return FsStatus{.capacity = volume.f_blocks * volume.f_frsize,
                    .used = (volume.f_blocks - volume.f_bfree) * volume.f_frsize,
                    .remaining = volume.f_bavail * volume.f_frsize};
  }

  Result<ServerDefaults> Defaults() override {
    return ServerDefaults{.block_size = kLocalBlockBytes, .replication = 1};
  }

  Result<std::vector<BlockLocation>> BlockLocations(std::string_view path, uint64_t offset,
                                                    uint64_t /*length*/) override {
    BOOST_OUTCOME_TRY(const FileStatus status, Stat(path));
    std::vector<BlockLocation> blocks;
    if (offset < status.length) {
      blocks.push_back({.length = status.length,
                        .hosts = {"localhost"},
                        .addresses = {"localhost:9866"},
                        .racks = {"/default-rack"}});
    }
    return blocks;
  }

 private:
  bool IsDirectory(std::string_view path) {
    const Result<FileStatus> status = Stat(path);
    return status && status.value().IsDirectory();
  }

  const Uri root_{.scheme = "file", .path = "/"};
  uint16_t umask_;
};

}  // namespace

std::shared_ptr<FileSystem> MakeLocalFileSystem(uint16_t umask) { return std::make_shared<LocalFileSystem>(umask); }

}  // namespace sengi::client
