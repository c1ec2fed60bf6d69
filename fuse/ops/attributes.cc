#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

#include "base/account.h"
#include "fuse/ops/call.h"

namespace sengi::fuse {
namespace {

constexpr int kOwnership = FUSE_SET_ATTR_UID | FUSE_SET_ATTR_GID;
constexpr int kTimes = FUSE_SET_ATTR_ATIME | FUSE_SET_ATTR_MTIME;

Answer<> GetAttributes(const Call& call, fuse_file_info* /*file*/) {
  BOOST_OUTCOME_TRY(const Attributes::View view, call.mount.AttributesOf(*call.node, call.client));
  fuse_reply_attr(call.request, &view.status, call.mount.SecondsValid(view));
  return Done();
}

Answer<> RequireAccess(const Call& call, int permissions) {
  return call.mount.At(*call.node, [&](const std::string& path) { return call.client.CheckAccess(path, permissions); });
}

Answer<> SetSize(const Call& call, uint64_t length, const fuse_file_info* file) {
  if (file != nullptr) return HandleOf(file).Resize(length);
  // No close follows a truncate(2).
  BOOST_OUTCOME_TRY(RequireAccess(call, W_OK));
  Contents contents(call.mount, *call.node, call.client);
  BOOST_OUTCOME_TRY(contents.Resize(length));
  return contents.Commit();
}

// An id that stat shows already is left alone: "nobody" stands for any name that the host lacks.
Result<> SetOwnership(const Call& call, const std::string& path, const struct stat& wanted, int fields) {
  Accounts& accounts = call.mount.accounts;
  BOOST_OUTCOME_TRY(const client::FileStatus now, call.client.LinkStat(path));
  const bool sets_user = (fields & FUSE_SET_ATTR_UID) != 0 && wanted.st_uid != accounts.UserId(now.owner);
  const bool sets_group = (fields & FUSE_SET_ATTR_GID) != 0 && wanted.st_gid != accounts.GroupId(now.group);
  if (!sets_user && !sets_group) return Ok();
  return call.client.SetOwner(path, sets_user ? accounts.UserName(wanted.st_uid) : "",
                              sets_group ? GroupNameOf(wanted.st_gid) : "");
}

Result<> SetInCluster(const Call& call, const std::string& path, const struct stat& wanted, int fields) {
  if ((fields & FUSE_SET_ATTR_MODE) != 0) {
    if (call.node->type == client::FileType::kSymlink) return Error{Errc::kUnsupported};
    BOOST_OUTCOME_TRY(call.client.SetPermission(path, StorableMode(wanted.st_mode)));
  }
  if ((fields & kOwnership) != 0) {
    BOOST_OUTCOME_TRY(SetOwnership(call, path, wanted, fields));
  }
  if ((fields & kTimes) == 0) return Ok();
  const int64_t modified = (fields & FUSE_SET_ATTR_MTIME) != 0 ? MillisOf(wanted.st_mtim) : -1;
  const int64_t accessed = (fields & FUSE_SET_ATTR_ATIME) != 0 ? MillisOf(wanted.st_atim) : -1;
  return DespiteMode(call.client, path, [&] { return call.client.SetTimes(path, modified, accessed); });
}

void SetLocally(struct stat& status, const struct stat& wanted, int fields) {
  if ((fields & FUSE_SET_ATTR_MODE) != 0) status.st_mode = (status.st_mode & S_IFMT) | StorableMode(wanted.st_mode);
  if ((fields & FUSE_SET_ATTR_UID) != 0) status.st_uid = wanted.st_uid;
  if ((fields & FUSE_SET_ATTR_GID) != 0) status.st_gid = wanted.st_gid;
  if ((fields & FUSE_SET_ATTR_MTIME) != 0) status.st_mtim = wanted.st_mtim;
  if ((fields & FUSE_SET_ATTR_ATIME) != 0) status.st_atim = wanted.st_atim;
}

Answer<> SetOthers(const Call& call, const struct stat& wanted, int fields) {
  // The lock keeps a change from landing on a file whose attributes a replacement has just copied.
  Contents contents(call.mount, *call.node, call.client);
  if (call.node->is_gone) {
    call.node->attributes.Edit([&](struct stat& status) { SetLocally(status, wanted, fields); });
    return Done();
  }
  // A later close would set the time anew.
  if ((fields & kTimes) != 0) {
    BOOST_OUTCOME_TRY(contents.Commit());
  }
  const Answer<> set =
      call.mount.At(*call.node, [&](const std::string& path) { return SetInCluster(call, path, wanted, fields); });
  call.node->attributes.Invalidate();
  const bool needs_owner = (fields & (FUSE_SET_ATTR_MODE | kOwnership)) != 0;
  return !set && set.error().number == EACCES && needs_owner ? Failure(EPERM) : set;
}

Answer<> SetAttributes(const Call& call, struct stat* wanted, int fields, fuse_file_info* file) {
  const timespec now = TimeOfMillis(SystemClock().EpochMillis());
  if ((fields & FUSE_SET_ATTR_ATIME_NOW) != 0) wanted->st_atim = now;
  if ((fields & FUSE_SET_ATTR_MTIME_NOW) != 0) wanted->st_mtim = now;
  if ((fields & FUSE_SET_ATTR_SIZE) != 0) {
    BOOST_OUTCOME_TRY(SetSize(call, wanted->st_size, file));
    fields &= ~kTimes;
  }
  if ((fields & (FUSE_SET_ATTR_MODE | kOwnership | kTimes)) != 0) {
    BOOST_OUTCOME_TRY(SetOthers(call, *wanted, fields));
  }
  return GetAttributes(call, file);
}

Answer<> Access(const Call& call, int permissions) {
  // HDFS grants its superuser everything, but not even root may run a file that has no execute bit.
  if (permissions == F_OK || (!call.node->IsDirectory() && (permissions & X_OK) != 0)) {
    BOOST_OUTCOME_TRY(const Attributes::View view, call.mount.AttributesOf(*call.node, call.client));
    if (permissions != F_OK && (view.status.st_mode & 0111) == 0) return Failure(EACCES);
  }
  if (permissions != F_OK && call.node->type != client::FileType::kSymlink) {
    BOOST_OUTCOME_TRY(RequireAccess(call, permissions));
  }
  return call.ReplyDone();
}

Answer<> GetUsage(const Call& call) {
  constexpr uint64_t kUnitBytes = 4096;
  BOOST_OUTCOME_TRY(const client::FsStatus cluster, call.client.Status());
  struct statvfs usage{};
  usage.f_bsize = usage.f_frsize = kUnitBytes;
  usage.f_blocks = cluster.capacity / kUnitBytes;
  usage.f_bfree = (cluster.capacity - std::min(cluster.used, cluster.capacity)) / kUnitBytes;
  usage.f_bavail = cluster.remaining / kUnitBytes;
  usage.f_namemax = NAME_MAX;
  fuse_reply_statfs(call.request, &usage);
  return Done();
}

}  // namespace

void AddAttributeOperations(fuse_lowlevel_ops& table) {
  table.getattr = Serve<GetAttributes>;
  table.setattr = Serve<SetAttributes>;
  table.access = Serve<Access>;
  table.statfs = Serve<GetUsage>;
}

}  // namespace sengi::fuse
