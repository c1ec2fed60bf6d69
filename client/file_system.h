#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "client/streams.h"
#include "client/types.h"
#include "client/uri.h"

namespace sengi::client {

class Admin;

// A cluster or the local disk. Calls block, and are safe from any number of threads, which share one connection to the
// NameNode. Readers and writers may outlive it.
//
// Paths are absolute and normalised (Context::Resolve makes them so). Symbolic links are followed, except in the last
// component of LinkStat, Delete, the renames and CreateSymlink. A missing path is kNotFound. An error from a server has
// that server's message, without the stack trace. What the local disk lacks is kUnsupported, in Hadoop's words.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  // The scheme and authority, with the path "/".
  [[nodiscard]] virtual const Uri& Root() const = 0;
  [[nodiscard]] bool IsLocal() const { return Root().scheme == "file"; }
  [[nodiscard]] virtual const std::string& User() const = 0;
  [[nodiscard]] virtual std::string HomeDirectory() const = 0;
  // Where relative paths start: the process's directory on the local disk, the home on a cluster. There the first call
  // creates a missing home, if the server allows it.
  virtual Result<std::string> WorkingDirectory() = 0;

  virtual Result<FileStatus> Stat(std::string_view path) = 0;
  virtual Result<FileStatus> LinkStat(std::string_view path) = 0;
  // The entries after the name `start_after`, in the server's order, which is not sorted for names beyond ASCII. A file
  // lists as itself. Links among the entries are not followed.
  virtual Result<ListingPage> ListPage(std::string_view path, std::string_view start_after,
                                       bool with_blocks = false) = 0;
  // Page by page, so memory does not grow with the directory. An error from `visit` ends the walk.
  Result<> ForEachEntry(std::string_view path, const std::function<Result<>(FileStatus&&)>& visit,
                        bool with_blocks = false);
  // Everything, sorted by the bytes of the names.
  Result<std::vector<FileStatus>> List(std::string_view path);

  virtual Result<std::unique_ptr<FileReader>> Open(std::string_view path, const OpenOptions& options = {}) = 0;
  virtual Result<std::unique_ptr<FileWriter>> Create(std::string_view path, const CreateOptions& options = {}) = 0;
  virtual Result<std::unique_ptr<FileWriter>> Append(std::string_view path, const AppendOptions& options = {}) = 0;
  Result<std::string> ReadFile(std::string_view path);
  Result<> WriteFile(std::string_view path, std::string_view contents, const CreateOptions& options = {});

  // Succeeds if the directory exists.
  virtual Result<> Mkdirs(std::string_view path, const MkdirOptions& options = {}) = 0;
  // Hadoop's rename2: atomic, never moves into a directory, and says why it failed.
  virtual Result<> Rename(std::string_view from, std::string_view to, const RenameOptions& options = {}) = 0;
  // Hadoop's first rename: moves into `to` if that is a directory. False if `from` or the target's parent is missing,
  // or the target exists or lies below `from`.
  virtual Result<bool> Move(std::string_view from, std::string_view to) = 0;
  // False if there was nothing to delete, and for the root.
  virtual Result<bool> Delete(std::string_view path, bool recursive) = 0;
  virtual Result<> CreateSymlink(std::string_view target, std::string_view link, bool create_parents = false) = 0;

  virtual Result<> SetPermission(std::string_view path, uint16_t mode) = 0;
  // An empty name, or a time of -1, stays as it is.
  virtual Result<> SetOwner(std::string_view path, std::string_view owner, std::string_view group) = 0;
  virtual Result<> SetTimes(std::string_view path, int64_t modification_time, int64_t access_time) = 0;
  // kAccessDenied unless the user has all of `permissions`: 4 read, 2 write, 1 execute.
  virtual Result<> CheckAccess(std::string_view path, uint8_t permissions) = 0;
  // False if the cluster is still cutting the last block; IsFileClosed tells when it has finished.
  virtual Result<bool> Truncate(std::string_view path, uint64_t length) = 0;

  virtual Result<ContentSummary> Summarize(std::string_view path) = 0;
  virtual Result<QuotaUsage> GetQuotaUsage(std::string_view path);
  virtual Result<FsStatus> Status(std::string_view path = "/") = 0;
  virtual Result<ServerDefaults> Defaults() = 0;
  virtual Result<std::vector<BlockLocation>> BlockLocations(std::string_view path, uint64_t offset,
                                                            uint64_t length) = 0;

  // The rest mean something only on a cluster.

  // False for a directory.
  virtual Result<bool> SetReplication(std::string_view path, uint16_t replication);
  virtual Result<> Concat(std::string_view target, std::span<const std::string> sources);
  // Takes the file from its writer. True once it is closed.
  virtual Result<bool> RecoverLease(std::string_view path);
  virtual Result<bool> IsFileClosed(std::string_view path);
  // Of the first `length` bytes, in the form that dfs.checksum.combine.mode names. Nothing on the local disk.
  virtual Result<std::optional<FileChecksum>> Checksum(std::string_view path, uint64_t length = UINT64_MAX);
  // Each quota may be kKeepQuota or kNoQuota. With a storage type, `space_quota` is that type's.
  virtual Result<> SetQuota(std::string_view path, int64_t name_quota, int64_t space_quota,
                            std::optional<StorageType> type = std::nullopt);

  virtual Result<AclStatus> GetAcl(std::string_view path);
  virtual Result<> ChangeAcl(std::string_view path, AclChange change, std::span<const AclEntry> entries = {});

  // All that the user may see, if `names` is empty.
  virtual Result<std::vector<Xattr>> GetXattrs(std::string_view path, std::span<const std::string> names = {});
  virtual Result<std::vector<std::string>> ListXattrs(std::string_view path);
  virtual Result<> SetXattr(std::string_view path, const Xattr& xattr, XattrMode mode = XattrMode::kCreateOrReplace);
  virtual Result<> RemoveXattr(std::string_view path, std::string_view name);

  virtual Result<std::vector<StoragePolicy>> StoragePolicies();
  virtual Result<StoragePolicy> GetStoragePolicy(std::string_view path);
  // An empty name removes the path's own policy.
  virtual Result<> SetStoragePolicy(std::string_view path, std::string_view name);

  // Lives as long as the file system.
  virtual Result<Admin*> Administer();
};

}  // namespace sengi::client
