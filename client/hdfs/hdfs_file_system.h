#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/address.h"
#include "client/admin.h"
#include "client/file_system.h"
#include "client/hdfs/settings.h"
#include "wire/delimited.h"

namespace sengi::client {

struct Session;

// Names and contents are in hdfs_file_system.cc, and what is attached to a file in hdfs_attributes.cc.
class HdfsFileSystem final : public FileSystem {
 public:
  HdfsFileSystem(Uri root, const std::vector<HostPort>& namenodes, const std::string& user, const Settings& settings,
                 std::string home, std::optional<std::string> working_directory);

  [[nodiscard]] const Uri& Root() const override;
  [[nodiscard]] const std::string& User() const override;
  [[nodiscard]] std::string HomeDirectory() const override;
  Result<std::string> WorkingDirectory() override;
  Result<FileStatus> Stat(std::string_view path) override;
  Result<FileStatus> LinkStat(std::string_view path) override;
  Result<ListingPage> ListPage(std::string_view path, std::string_view start_after, bool with_blocks) override;
  Result<std::unique_ptr<FileReader>> Open(std::string_view path, const OpenOptions& options) override;
  Result<std::unique_ptr<FileWriter>> Create(std::string_view path, const CreateOptions& options) override;
  Result<std::unique_ptr<FileWriter>> Append(std::string_view path, const AppendOptions& options) override;
  Result<> Mkdirs(std::string_view path, const MkdirOptions& options) override;
  Result<> Rename(std::string_view from, std::string_view to, const RenameOptions& options) override;
  Result<bool> Move(std::string_view from, std::string_view to) override;
  Result<bool> Delete(std::string_view path, bool recursive) override;
  Result<> CreateSymlink(std::string_view target, std::string_view link, bool create_parents) override;
  Result<> SetPermission(std::string_view path, uint16_t mode) override;
  Result<> SetOwner(std::string_view path, std::string_view owner, std::string_view group) override;
  Result<> SetTimes(std::string_view path, int64_t modification_time, int64_t access_time) override;
  Result<> CheckAccess(std::string_view path, uint8_t permissions) override;
  Result<bool> Truncate(std::string_view path, uint64_t length) override;
  Result<ContentSummary> Summarize(std::string_view path) override;
  Result<QuotaUsage> GetQuotaUsage(std::string_view path) override;
  Result<FsStatus> Status(std::string_view path) override;
  Result<ServerDefaults> Defaults() override;
  Result<std::vector<BlockLocation>> BlockLocations(std::string_view path, uint64_t offset, uint64_t length) override;
  Result<bool> SetReplication(std::string_view path, uint16_t replication) override;
  Result<> Concat(std::string_view target, std::span<const std::string> sources) override;
  Result<bool> RecoverLease(std::string_view path) override;
  Result<bool> IsFileClosed(std::string_view path) override;
  Result<std::optional<FileChecksum>> Checksum(std::string_view path, uint64_t length) override;
  Result<> SetQuota(std::string_view path, int64_t name_quota, int64_t space_quota,
                    std::optional<StorageType> type) override;
  Result<AclStatus> GetAcl(std::string_view path) override;
  Result<> ChangeAcl(std::string_view path, AclChange change, std::span<const AclEntry> entries) override;
  Result<std::vector<Xattr>> GetXattrs(std::string_view path, std::span<const std::string> names) override;
  Result<std::vector<std::string>> ListXattrs(std::string_view path) override;
  Result<> SetXattr(std::string_view path, const Xattr& xattr, XattrMode mode) override;
  Result<> RemoveXattr(std::string_view path, std::string_view name) override;
  Result<std::vector<StoragePolicy>> StoragePolicies() override;
  Result<StoragePolicy> GetStoragePolicy(std::string_view path) override;
  Result<> SetStoragePolicy(std::string_view path, std::string_view name) override;
  Result<Admin*> Administer() override;

 private:
  // NameNodeLink::CallOnPath, after setting the request's `field` to `path`.
  Result<> CallOn(std::string_view path, std::string* field, std::string_view method, const wire::Message& request,
                  wire::Message& response);
  // For a call with two paths, fields of the request, whose parents may hold symbolic links.
  Result<> CallOnPair(std::string_view method, const wire::Message& request, std::string* from, std::string* to,
                      wire::Message& response);

  const Uri root_;
  const std::string home_;
  const std::optional<std::string> working_directory_;  // In place of the home.
  const std::shared_ptr<Session> session_;
  const std::unique_ptr<Admin> admin_;

  std::mutex mutex_;
  bool has_checked_home_ = false;
  std::optional<ServerDefaults> defaults_;
};

}  // namespace sengi::client
