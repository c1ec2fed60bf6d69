#include "libhdfs/handles.h"

using namespace sengi;
using namespace sengi::libhdfs;
using client::FileStatus;
using client::FileSystem;
using client::Location;

Result<Location> libhdfs::WorkingDirectoryOf(hdfsFS fs) {
  BOOST_OUTCOME_TRY(RequirePresent(fs));
  if (const std::scoped_lock lock(fs->mutex); fs->working_directory) return *fs->working_directory;
  BOOST_OUTCOME_TRY(std::string path, fs->file_system->WorkingDirectory());
  return Location{fs->file_system, std::move(path)};
}

Result<Location> libhdfs::Locate(hdfsFS fs, const char* path) {
  BOOST_OUTCOME_TRY(RequirePresent(fs, path));
  BOOST_OUTCOME_TRY(client::Uri uri, client::Uri::Parse(path));
  if (!uri.authority.empty() || (!uri.scheme.empty() && uri.scheme != fs->file_system->Root().scheme)) {
    return fs->context.Resolve(uri);
  }
  if (uri.IsAbsolute()) return Location{fs->file_system, std::move(uri.path)};
  BOOST_OUTCOME_TRY(const Location start, WorkingDirectoryOf(fs));
  return Location{start.file_system, client::NormalizePath(client::JoinPath(start.path, uri.path))};
}

namespace {

// A failed copy leaves an older file at `to` whole.
Result<> CopyFile(const Location& from, const Location& to) {
  BOOST_OUTCOME_TRY(const auto reader, from.file_system->Open(from.path));
  const std::string unfinished = to.path + "._COPYING_";
  BOOST_OUTCOME_TRY(const auto writer, to.file_system->Create(unfinished, {.overwrite = true}));
  Result<> copied = [&]() -> Result<> {
    BOOST_OUTCOME_TRY(writer->WriteFrom(*reader));
    BOOST_OUTCOME_TRY(writer->Close());
    return to.file_system->Rename(unfinished, to.path, {.overwrite = true});
  }();
  if (!copied) std::ignore = to.file_system->Delete(unfinished, false);
  return copied;
}

Result<> CopyTree(const Location& from, const Location& to, bool is_directory) {
  if (!is_directory) return CopyFile(from, to);
  BOOST_OUTCOME_TRY(to.file_system->Mkdirs(to.path));
  return from.file_system->ForEachEntry(from.path, [&](FileStatus&& entry) {
    return CopyTree(from.Child(entry.Name()), to.Child(entry.Name()), entry.IsDirectory());
  });
}

// Two handles may reach one cluster under different names, so this asks the file systems and not the paths.
bool IsOrHolds(const FileStatus& source, Location target) {
  for (;; target = target.Parent()) {
    const Result<FileStatus> status = target.file_system->Stat(target.path);
    if (status && status.value().file_id == source.file_id && status.value().type == source.type &&
        status.value().modification_time == source.modification_time && status.value().length == source.length &&
        status.value().Name() == source.Name()) {
      return true;
    }
    if (target.path == "/") return false;
  }
}

Result<Location> Copy(hdfsFS from_fs, const char* from_path, hdfsFS to_fs, const char* to_path) {
  BOOST_OUTCOME_TRY(Location from, Locate(from_fs, from_path));
  BOOST_OUTCOME_TRY(Location to, Locate(to_fs, to_path));
  BOOST_OUTCOME_TRY(const FileStatus source, from.file_system->Stat(from.path));
  if (const auto target = to.file_system->Stat(to.path); target && target.value().IsDirectory()) {
    to = to.Child(source.Name());
  }
  if (IsOrHolds(source, to)) {
    return Fail(Errc::kInvalidArgument, "Cannot copy {} to itself or its subdirectory {}", from.path, to.path);
  }
  BOOST_OUTCOME_TRY(CopyTree(from, to, source.IsDirectory()));
  return from;
}

Result<> Delete(FileSystem& file_system, const std::string& path, bool recursive) {
  BOOST_OUTCOME_TRY(const bool deleted, file_system.Delete(path, recursive));
  if (deleted) return Ok();
  return path == "/" ? Error{Errc::kInvalidArgument, "The root cannot be deleted"} : Error{Errc::kNotFound};
}

}  // namespace

char* hdfsGetWorkingDirectory(hdfsFS fs, char* buffer, size_t buffer_size) {
  return Guard<char*>([&]() -> Result<char*> {
    BOOST_OUTCOME_TRY(RequirePresent(buffer));
    BOOST_OUTCOME_TRY(const Location directory, WorkingDirectoryOf(fs));
    const std::string text = directory.ToUri().ToString();
    if (text.size() >= buffer_size) return Fail(Errc::kNameTooLong, "The buffer is too small for {}", text);
    buffer[text.copy(buffer, text.size())] = '\0';
    return buffer;
  });
}

int hdfsSetWorkingDirectory(hdfsFS fs, const char* path) {
  return Guard([&]() -> Result<> {
    BOOST_OUTCOME_TRY(Location directory, Locate(fs, path));
    const std::scoped_lock lock(fs->mutex);
    fs->working_directory = std::move(directory);
    return Ok();
  });
}

int hdfsExists(hdfsFS fs, const char* path) {
  return GuardAt(fs, path, [](FileSystem& file_system, const std::string& at) -> Result<> {
    BOOST_OUTCOME_TRY(file_system.Stat(at));
    return Ok();
  });
}

int hdfsCreateDirectory(hdfsFS fs, const char* path) {
  return GuardAt(fs, path, [](FileSystem& file_system, const std::string& at) { return file_system.Mkdirs(at); });
}

int hdfsDelete(hdfsFS fs, const char* path, int recursive) {
  return GuardAt(fs, path,
                 [&](FileSystem& file_system, const auto& at) { return Delete(file_system, at, recursive != 0); });
}

int hdfsRename(hdfsFS fs, const char* from, const char* to) {
  return GuardAt(fs, from, [&](FileSystem& file_system, const std::string& at) -> Result<> {
    BOOST_OUTCOME_TRY(const Location target, Locate(fs, to));
    if (target.file_system.get() != &file_system) {
      return Fail(Errc::kInvalidArgument, "Cannot rename {} to {}, which is in another file system", from, to);
    }
    BOOST_OUTCOME_TRY(const bool moved, file_system.Move(at, target.path));
    if (moved) return Ok();
    BOOST_OUTCOME_TRY(file_system.LinkStat(at));
    BOOST_OUTCOME_TRY(file_system.Stat(client::ParentOf(target.path)));
    if (client::IsWithin(target.path, at)) return Fail(Errc::kInvalidArgument, "Cannot move {} below itself", at);
    return Fail(Errc::kAlreadyExists, "Cannot rename {} to {}: the name is taken", at, target.path);
  });
}

int hdfsCopy(hdfsFS from_fs, const char* from, hdfsFS to_fs, const char* to) {
  return Guard([&]() -> Result<> {
    BOOST_OUTCOME_TRY(Copy(from_fs, from, to_fs, to));
    return Ok();
  });
}

int hdfsMove(hdfsFS from_fs, const char* from, hdfsFS to_fs, const char* to) {
  return Guard([&]() -> Result<> {
    BOOST_OUTCOME_TRY(const Location source, Copy(from_fs, from, to_fs, to));
    return Delete(*source.file_system, source.path, true);
  });
}

int hdfsTruncateFile(hdfsFS fs, const char* path, tOffset length) {
  return GuardAt(fs, path, [&](FileSystem& file_system, const std::string& at) -> Result<bool> {
    BOOST_OUTCOME_TRY(RequireNotNegative(length, "length"));
    return file_system.Truncate(at, length);
  });
}
