#include <algorithm>
#include <cstring>
#include <span>

#include "libhdfs/handles.h"

using namespace sengi;
using namespace sengi::libhdfs;
using client::FileStatus;
using client::FileSystem;

namespace {

constexpr int64_t kMillisPerSecond = 1000;

// The structure has no field for encryption, so a byte after the owner's name tells it.
hdfsFileInfo* NewInfos(const FileSystem& file_system, std::span<const FileStatus> statuses) {
  auto* const infos = new hdfsFileInfo[statuses.size()];
  for (hdfsFileInfo* info = infos; const FileStatus& status : statuses) {
    const std::string owner = status.owner.substr(0, status.owner.find('\0'));
    *info++ = {.mKind = status.IsDirectory() ? kObjectKindDirectory : kObjectKindFile,
               .mName = NewText(file_system.Root().WithPath(status.path).ToString()),
               .mLastMod = status.modification_time / kMillisPerSecond,
               .mSize = status.IsDirectory() ? 0 : static_cast<tOffset>(status.length),
               .mReplication = static_cast<short>(status.replication),
               .mBlockSize = static_cast<tOffset>(status.block_size),
               .mOwner = NewText(owner + '\0' + static_cast<char>(status.is_encrypted)),
               .mGroup = NewText(status.group),
               .mPermissions = static_cast<short>(status.mode),
               .mLastAccess = status.access_time / kMillisPerSecond};
  }
  return infos;
}

Result<int64_t> MillisOf(tTime seconds) {
  if (seconds == -1) return -1;
  if (seconds < 0 || seconds > INT64_MAX / kMillisPerSecond) {
    return Fail(Errc::kInvalidArgument, "The time {} is out of range", seconds);
  }
  return seconds * kMillisPerSecond;
}

Result<uint64_t> UsageOf(hdfsFS fs, uint64_t client::FsStatus::* figure) {
  BOOST_OUTCOME_TRY(RequirePresent(fs));
  BOOST_OUTCOME_TRY(const client::FsStatus status, fs->file_system->Status());
  return status.*figure;
}

}  // namespace

hdfsFileInfo* hdfsGetPathInfo(hdfsFS fs, const char* path) {
  return GuardAt<hdfsFileInfo*>(fs, path, [](FileSystem& file_system, const std::string& at) -> Result<hdfsFileInfo*> {
    BOOST_OUTCOME_TRY(const FileStatus status, file_system.Stat(at));
    return NewInfos(file_system, {&status, 1});
  });
}

hdfsFileInfo* hdfsListDirectory(hdfsFS fs, const char* path, int* count) {
  hdfsFileInfo* infos = nullptr;
  const int status = GuardAt(fs, path, [&](FileSystem& file_system, const std::string& at) -> Result<> {
    BOOST_OUTCOME_TRY(RequirePresent(count));
    *count = 0;
    BOOST_OUTCOME_TRY(const std::vector<FileStatus> entries, file_system.List(at));
    if (!entries.empty()) infos = NewInfos(file_system, entries);
    *count = static_cast<int>(entries.size());
    return Ok();
  });
  if (status == 0) errno = 0;
  return infos;
}

void hdfsFreeFileInfo(hdfsFileInfo* infos, int count) {
  if (infos == nullptr) return;
  for (const hdfsFileInfo& info : std::span(infos, count)) {
    for (const char* text : {info.mName, info.mOwner, info.mGroup}) delete[] text;
  }
  delete[] infos;
}

int hdfsFileIsEncrypted(hdfsFileInfo* info) {
  return Guard([&]() -> Result<bool> {
    BOOST_OUTCOME_TRY(RequirePresent(info));
    return info->mOwner[std::strlen(info->mOwner) + 1] != 0;
  });
}

int hdfsChmod(hdfsFS fs, const char* path, short mode) {
  return GuardAt(fs, path, [&](FileSystem& file_system, const std::string& at) {
    return file_system.SetPermission(at, mode & 01777);
  });
}

int hdfsChown(hdfsFS fs, const char* path, const char* owner, const char* group) {
  return GuardAt(fs, path, [&](FileSystem& file_system, const std::string& at) {
    if (owner == nullptr && group == nullptr) return Ok();
    return file_system.SetOwner(at, owner != nullptr ? owner : "", group != nullptr ? group : "");
  });
}

int hdfsUtime(hdfsFS fs, const char* path, tTime modification_time, tTime access_time) {
  return GuardAt(fs, path, [&](FileSystem& file_system, const std::string& at) -> Result<> {
    BOOST_OUTCOME_TRY(const int64_t modified, MillisOf(modification_time));
    BOOST_OUTCOME_TRY(const int64_t accessed, MillisOf(access_time));
    return file_system.SetTimes(at, modified, accessed);
  });
}

int hdfsSetReplication(hdfsFS fs, const char* path, int16_t replication) {
  return GuardAt(fs, path, [&](FileSystem& file_system, const std::string& at) -> Result<> {
    BOOST_OUTCOME_TRY(RequireNotNegative(replication, "replication"));
    BOOST_OUTCOME_TRY(const bool is_set, file_system.SetReplication(at, replication));
    if (is_set) return Ok();
    BOOST_OUTCOME_TRY(file_system.Stat(at));
    return Fail(Errc::kIsDirectory, "{} is a directory, which has no replication", at);
  });
}

char*** hdfsGetHosts(hdfsFS fs, const char* path, tOffset start, tOffset length) {
  return GuardAt<char***>(fs, path, [&](FileSystem& file_system, const std::string& at) -> Result<char***> {
    BOOST_OUTCOME_TRY(RequireNotNegative(std::min(start, length), "start or the length"));
    BOOST_OUTCOME_TRY(const auto blocks, file_system.BlockLocations(at, start, length));
    auto* const all = new char**[blocks.size() + 1]();
    for (char*** hosts = all; const client::BlockLocation& block : blocks) {
      *hosts = new char*[block.hosts.size() + 1]();
      std::ranges::transform(block.hosts, *hosts++, NewText);
    }
    return all;
  });
}

void hdfsFreeHosts(char*** hosts) {
  for (char*** block = hosts; block != nullptr && *block != nullptr; ++block) {
    for (char** host = *block; *host != nullptr; ++host) delete[] *host;
    delete[] *block;
  }
  delete[] hosts;
}

// What a new file gets, which on a cluster is the client's choice.
tOffset hdfsGetDefaultBlockSizeAtPath(hdfsFS fs, const char* path) {
  return GuardAt<tOffset>(fs, path, [&](FileSystem& file_system, const std::string& /*at*/) -> Result<int64_t> {
    if (!file_system.IsLocal()) return fs->context.config().Number("dfs.blocksize", 1);
    BOOST_OUTCOME_TRY(const client::ServerDefaults defaults, file_system.Defaults());
    return static_cast<int64_t>(defaults.block_size);
  });
}

tOffset hdfsGetDefaultBlockSize(hdfsFS fs) { return hdfsGetDefaultBlockSizeAtPath(fs, "/"); }

tOffset hdfsGetCapacity(hdfsFS fs) {
  return Guard<tOffset>([&] { return UsageOf(fs, &client::FsStatus::capacity); });
}

tOffset hdfsGetUsed(hdfsFS fs) {
  return Guard<tOffset>([&] { return UsageOf(fs, &client::FsStatus::used); });
}
