#include "client/file_system.h"

#include <algorithm>

namespace sengi::client {
namespace {

Error Lacks(std::string_view operation) {
  return Fail(Errc::kUnsupported, "LocalFileSystem doesn't support {}", operation);
}

}  // namespace

Result<> FileSystem::ForEachEntry(std::string_view path, const std::function<Result<>(FileStatus&&)>& visit,
                                  bool with_blocks) {
  std::string start_after;
  while (true) {
    BOOST_OUTCOME_TRY(ListingPage page, ListPage(path, start_after, with_blocks));
    if (page.entries.empty()) return Ok();
    start_after = page.entries.back().Name();
    for (FileStatus& entry : page.entries) {
      BOOST_OUTCOME_TRY(visit(std::move(entry)));
    }
    if (!page.has_more) return Ok();
  }
}

Result<std::vector<FileStatus>> FileSystem::List(std::string_view path) {
  std::vector<FileStatus> entries;
  BOOST_OUTCOME_TRY(ForEachEntry(path, [&](FileStatus&& entry) {
    entries.push_back(std::move(entry));
    return Ok();
  }));
  if (!std::ranges::is_sorted(entries, {}, &FileStatus::path)) std::ranges::sort(entries, {}, &FileStatus::path);
  return entries;
}

Result<std::string> FileSystem::ReadFile(std::string_view path) {
  BOOST_OUTCOME_TRY(const std::unique_ptr<FileReader> reader, Open(path));
  // One byte more than the length shows the end. Only a pipe or a growing local file fills it.
  std::string contents(reader->Length() + 1, '\0');
  for (size_t filled = 0;; contents.resize(2 * contents.size())) {
    BOOST_OUTCOME_TRY(const size_t count, reader->Read(std::span(contents).subspan(filled)));
    filled += count;
    if (filled < contents.size()) {
      contents.resize(filled);
      return contents;
    }
  }
}

Result<> FileSystem::WriteFile(std::string_view path, std::string_view contents, const CreateOptions& options) {
  BOOST_OUTCOME_TRY(const std::unique_ptr<FileWriter> writer, Create(path, options));
  BOOST_OUTCOME_TRY(writer->Write(contents));
  return writer->Close();
}

Result<QuotaUsage> FileSystem::GetQuotaUsage(std::string_view path) {
  BOOST_OUTCOME_TRY(ContentSummary summary, Summarize(path));
  return std::move(summary.usage);
}

// Hadoop's local file system accepts any replication, and keeps one copy.
Result<bool> FileSystem::SetReplication(std::string_view path, uint16_t /*replication*/) {
  BOOST_OUTCOME_TRY(const FileStatus status, Stat(path));
  return status.IsFile();
}

Result<std::optional<FileChecksum>> FileSystem::Checksum(std::string_view path, uint64_t /*length*/) {
  BOOST_OUTCOME_TRY(Stat(path));
  return std::optional<FileChecksum>();
}

Result<> FileSystem::ChangeAcl(std::string_view /*path*/, AclChange change, std::span<const AclEntry> /*entries*/) {
  return Lacks(MethodOf(change));
}

Result<> FileSystem::Concat(std::string_view /*target*/, std::span<const std::string> /*sources*/) {
  return Lacks("concat");
}
Result<bool> FileSystem::RecoverLease(std::string_view /*path*/) { return Lacks("recoverLease"); }
Result<bool> FileSystem::IsFileClosed(std::string_view /*path*/) { return Lacks("isFileClosed"); }
Result<> FileSystem::SetQuota(std::string_view /*path*/, int64_t /*name_quota*/, int64_t /*space_quota*/,
                              std::optional<StorageType> /*type*/) {
  return Lacks("setQuota");
}
Result<AclStatus> FileSystem::GetAcl(std::string_view /*path*/) { return Lacks("getAclStatus"); }
Result<std::vector<Xattr>> FileSystem::GetXattrs(std::string_view /*path*/, std::span<const std::string> /*names*/) {
  return Lacks("getXAttrs");
}
Result<std::vector<std::string>> FileSystem::ListXattrs(std::string_view /*path*/) { return Lacks("listXAttrs"); }
Result<> FileSystem::SetXattr(std::string_view /*path*/, const Xattr& /*xattr*/, XattrMode /*mode*/) {
  return Lacks("setXAttr");
}
Result<> FileSystem::RemoveXattr(std::string_view /*path*/, std::string_view /*name*/) { return Lacks("removeXAttr"); }
Result<std::vector<StoragePolicy>> FileSystem::StoragePolicies() { return Lacks("getAllStoragePolicies"); }
Result<StoragePolicy> FileSystem::GetStoragePolicy(std::string_view /*path*/) { return Lacks("getStoragePolicy"); }
Result<> FileSystem::SetStoragePolicy(std::string_view /*path*/, std::string_view /*name*/) {
  return Lacks("setStoragePolicy");
}
Result<Admin*> FileSystem::Administer() {
  return Error{Errc::kUnsupported, "FileSystem file:/// is not an HDFS file system"};
}

}  // namespace sengi::client
