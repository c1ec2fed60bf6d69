#include "base/text.h"
#include "client/trash.h"
#include "web/webhdfs/operation.h"

namespace sengi::web {
namespace {

constexpr uint16_t kDefaultDirectoryMode = 0755;
constexpr std::string_view kTrashName = ".Trash";

Result<Response> Mkdirs(const Call& call) {
  BOOST_OUTCOME_TRY(
      call.fs.Mkdirs(call.path, {.mode = call.parameters.Mode("permission").value_or(kDefaultDirectoryMode),
                                 .apply_umask = false,
                                 .mode_under_default_acl = call.parameters.Mode("unmaskedpermission")}));
  return BooleanResponse(true);
}

std::string DestinationOf(const Call& call) { return client::NormalizePath(call.parameters.Text("destination")); }

Result<Response> Rename(const Call& call) {
  const Parameters& parameters = call.parameters;
  if (parameters.Text("renameoptions").empty()) return BooleanResponse(call.fs.Move(call.path, DestinationOf(call)));
  return EmptyResponse(call.fs.Rename(call.path, DestinationOf(call),
                                      {.overwrite = parameters.Lists("renameoptions", "overwrite"),
                                       .to_trash = parameters.Lists("renameoptions", "to_trash")}));
}

// False if the trash is off, or holds the path already.
Result<bool> MoveToTrash(const Call& call) {
  BOOST_OUTCOME_TRY(client::Trash trash, client::Trash::Of(call.fs, call.config));
  if (!trash.IsOn() || trash.Holds(call.path)) return false;
  const Result<client::FileStatus> status = call.fs.LinkStat(call.path);
  // What a plain delete refuses, it also words.
  if (!status || (status.value().children > 0 && !call.parameters.Flag("recursive"))) return false;
  BOOST_OUTCOME_TRY(trash.Take(call.path));
  return true;
}

Result<Response> Delete(const Call& call) {
  if (!call.parameters.Flag("skiptrash", true)) {
    BOOST_OUTCOME_TRY(const bool is_moved, MoveToTrash(call));
    if (is_moved) return BooleanResponse(true);
  }
  return BooleanResponse(call.fs.Delete(call.path, call.parameters.Flag("recursive")));
}

Result<Response> CreateSymlink(const Call& call) {
  return EmptyResponse(
      call.fs.CreateSymlink(DestinationOf(call), call.path, call.parameters.Flag("createparent", true)));
}

Result<Response> Concat(const Call& call) {
  std::vector<std::string> sources;
  for (const std::string_view source : Split(call.parameters.Text("sources"), ',')) {
    if (!source.starts_with('/')) return InvalidParameter("sources", fmt::format("\"{}\" is not absolute.", source));
    sources.push_back(client::NormalizePath(source));
  }
  return EmptyResponse(call.fs.Concat(call.path, sources));
}

Result<Response> Truncate(const Call& call) {
  const std::optional<int64_t> length = call.parameters.Number("newlength");
  if (!length) return InvalidParameter("newlength", "It must be a number.");
  return BooleanResponse(call.fs.Truncate(call.path, *length));
}

Result<Response> GetHomeDirectory(const Call& call) { return JsonResponse("Path", call.fs.HomeDirectory()); }

Result<Response> GetTrashRoot(const Call& call) {
  return JsonResponse("Path", client::JoinPath(call.fs.HomeDirectory(), kTrashName));
}

Result<Response> GetTrashRoots(const Call& call) {
  std::optional<Json> roots;
  const auto add_trash_in = [&](std::string_view home) {
    const Result<client::FileStatus> found = call.fs.Stat(client::JoinPath(home, kTrashName));
    if (!found) return;
    const client::FileStatus& status = found.value();
    if (!roots) roots = Json::Array();
    roots->Append(Json::Object({{"access_time", status.access_time},
                                {"block_replication", status.replication},
                                {"blocksize", status.block_size},
                                {"group", status.group},
                                {"isdir", status.IsDirectory()},
                                {"length", status.length},
                                {"modification_time", status.modification_time},
                                {"owner", status.owner},
                                {"path", status.path},
                                {"permission", fmt::format("{:o}", status.mode)}}));
  };
  const std::string home = call.fs.HomeDirectory();
  if (call.parameters.Flag("allusers")) {
    const Result<> listed = call.fs.ForEachEntry(client::ParentOf(home), [&](client::FileStatus&& other) {
      add_trash_in(other.path);
      return Ok();
    });
    if (!listed && listed.error().code != Errc::kNotFound) return listed.error();
  } else {
    add_trash_in(home);
  }
  return JsonResponse("Paths", roots.value_or(nullptr));
}

constexpr Operation kOperations[] = {
    {"PUT", "MKDIRS", Mkdirs},
    {"PUT", "RENAME", Rename, "destination"},
    {"DELETE", "DELETE", Delete},
    {"PUT", "CREATESYMLINK", CreateSymlink, "destination"},
    {"POST", "CONCAT", Concat, "sources"},
    {"POST", "TRUNCATE", Truncate, "newlength"},
    {"GET", "GETHOMEDIRECTORY", GetHomeDirectory},
    {"GET", "GETTRASHROOT", GetTrashRoot},
    {"GET", "GETTRASHROOTS", GetTrashRoots},
};

}  // namespace

Operations NamespaceOperations() { return kOperations; }

}  // namespace sengi::web
