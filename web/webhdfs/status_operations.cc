#include <array>

#include "web/webhdfs/operation.h"

namespace sengi::web {
namespace {

using client::FileStatus;

// In the order of FileType.
constexpr std::array<std::string_view, 4> kTypeNames = {"", "DIRECTORY", "FILE", "SYMLINK"};
constexpr std::string_view kListingStart = R"({"FileStatuses":{"FileStatus":[)";
constexpr std::string_view kListingEnd = "]}}";

// `subject` is the path that was asked for.
Json Describe(const FileStatus& status, std::string_view subject) {
  Json json = Json::Object({{"accessTime", status.access_time},
                            {"blockSize", status.block_size},
                            {"childrenNum", std::max(status.children, 0)},
                            {"fileId", status.file_id},
                            {"group", status.group},
                            {"length", status.length},
                            {"modificationTime", status.modification_time},
                            {"owner", status.owner},
                            {"pathSuffix", status.path == subject ? "" : status.Name()},
                            {"permission", fmt::format("{:o}", status.mode)},
                            {"replication", status.replication},
                            {"storagePolicy", status.storage_policy},
                            {"type", kTypeNames.at(static_cast<size_t>(status.type))}});
  if (status.has_acl) json.Add("aclBit", true);
  if (status.IsSymlink()) json.Add("symlink", status.symlink_target);
  return json;
}

// A directory's JSON, a page of the NameNode's at a time.
struct Listing {
  std::shared_ptr<client::FileSystem> file_system;
  std::string path;
  std::string last_name;
  std::string piece;
  bool has_more = true;

  Result<std::string_view> Next() {
    if (!has_more) return std::string_view();
    BOOST_OUTCOME_TRY(const client::ListingPage page,
                      OrMissing(file_system->ListPage(path, last_name), "File {} does not exist.", path));
    piece = last_name.empty() ? kListingStart : "";
    for (const FileStatus& entry : page.entries) {
      if (!last_name.empty()) piece += ',';
      piece += Describe(entry, path).text();
      last_name = entry.Name();
    }
    has_more = page.has_more && !page.entries.empty();
    if (!has_more) piece += kListingEnd;
    return piece;
  }
};

Result<Response> StatusResponse(const Call& call, Result<FileStatus> found) {
  BOOST_OUTCOME_TRY(const FileStatus status, OrMissing(std::move(found), "File does not exist: {}", call.path));
  return JsonResponse("FileStatus", Describe(status, status.path));
}

Result<Response> GetFileStatus(const Call& call) { return StatusResponse(call, call.fs.Stat(call.path)); }
Result<Response> GetFileLinkStatus(const Call& call) { return StatusResponse(call, call.fs.LinkStat(call.path)); }

Result<Response> GetLinkTarget(const Call& call) {
  BOOST_OUTCOME_TRY(const FileStatus status,
                    OrMissing(call.fs.LinkStat(call.path), "File does not exist: {}", call.path));
  if (!status.IsSymlink()) return Fail(Errc::kIo, "Path {} is not a symbolic link", call.path);
  return JsonResponse("Path", status.symlink_target);
}

Result<Response> ListStatus(const Call& call) {
  const auto listing = std::make_shared<Listing>(Listing{call.shared_fs, call.path});
  BOOST_OUTCOME_TRY(listing->Next());
  Response response{.content_type = kJsonType, .body = std::move(listing->piece)};
  if (listing->has_more) response.rest = [listing] { return listing->Next(); };
  return response;
}

Result<Response> ListStatusBatch(const Call& call) {
  BOOST_OUTCOME_TRY(
      const client::ListingPage page,
      OrMissing(call.fs.ListPage(call.path, call.parameters.Text("startafter")), "File {} does not exist.", call.path));
  const Json entries = Json::Array(page.entries, [&](const FileStatus& entry) { return Describe(entry, call.path); });
  const Json partial = Json::Object({{"FileStatuses", Json::Object({{"FileStatus", entries}})}});
  return JsonResponse("DirectoryListing",
                      Json::Object({{"partialListing", partial}, {"remainingEntries", page.remaining}}));
}

Json DescribeQuotas(const client::QuotaUsage& usage) {
  Json by_type = Json::Object();
  for (const client::StorageTypeUsage& entry : usage.by_storage_type) {
    if (entry.quota <= 0) continue;
    by_type.Add(client::NameOf(entry.type), Json::Object({{"consumed", entry.consumed}, {"quota", entry.quota}}));
  }
  return Json::Object({{"quota", usage.name_quota},
                       {"spaceConsumed", usage.space_consumed},
                       {"spaceQuota", usage.space_quota},
                       {"typeQuota", by_type}});
}

Result<Response> GetContentSummary(const Call& call) {
  BOOST_OUTCOME_TRY(const client::ContentSummary summary, call.fs.Summarize(call.path));
  Json json = DescribeQuotas(summary.usage);
  json.Add("directoryCount", summary.directories);
  json.Add("ecPolicy", summary.erasure_coding_policy);
  json.Add("fileCount", summary.files);
  json.Add("length", summary.length);
  json.Add("snapshotDirectoryCount", summary.snapshot_directories);
  json.Add("snapshotFileCount", summary.snapshot_files);
  json.Add("snapshotLength", summary.snapshot_length);
  json.Add("snapshotSpaceConsumed", summary.snapshot_space_consumed);
  return JsonResponse("ContentSummary", json);
}

Result<Response> GetQuotaUsage(const Call& call) {
  BOOST_OUTCOME_TRY(const client::QuotaUsage usage,
                    OrMissing(call.fs.GetQuotaUsage(call.path), "File/Directory does not exist: {}", call.path));
  Json json = DescribeQuotas(usage);
  json.Add("fileAndDirectoryCount", usage.names);
  return JsonResponse("QuotaUsage", json);
}

constexpr Operation kOperations[] = {
    {"GET", "GETFILESTATUS", GetFileStatus},      {"GET", "LISTSTATUS", ListStatus},
    {"GET", "LISTSTATUS_BATCH", ListStatusBatch}, {"GET", "GETFILELINKSTATUS", GetFileLinkStatus},
    {"GET", "GETLINKTARGET", GetLinkTarget},      {"GET", "GETCONTENTSUMMARY", GetContentSummary},
    {"GET", "GETQUOTAUSAGE", GetQuotaUsage},
};

}  // namespace

Operations StatusOperations() { return kOperations; }

}  // namespace sengi::web
