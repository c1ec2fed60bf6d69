#include "base/text.h"
#include "client/attribute_text.h"
#include "web/webhdfs/operation.h"

namespace sengi::web {
namespace {

using client::AclChange;

constexpr uint16_t kDefaultMode = 0755;
constexpr uint16_t kStickyBit = 01000;
constexpr std::string_view kAclPattern =
    "^(default:)?(user|group|mask|other):[[A-Za-z_][A-Za-z0-9._-]]*:([rwx-]{3})?"
    "(,(default:)?(user|group|mask|other):[[A-Za-z_][A-Za-z0-9._-]]*:([rwx-]{3})?)*$";

Result<Response> SetPermission(const Call& call) {
  return EmptyResponse(call.fs.SetPermission(call.path, call.parameters.Mode("permission").value_or(kDefaultMode)));
}

Result<Response> SetOwner(const Call& call) {
  const std::string_view owner = call.parameters.Text("owner");
  const std::string_view group = call.parameters.Text("group");
  if (owner.empty() && group.empty()) return Error{Errc::kIllegalArgument, "Both owner and group are empty."};
  return EmptyResponse(call.fs.SetOwner(call.path, owner, group));
}

Result<Response> SetTimes(const Call& call) {
  return EmptyResponse(call.fs.SetTimes(call.path, call.parameters.Number("modificationtime").value_or(-1),
                                        call.parameters.Number("accesstime").value_or(-1)));
}

Result<Response> SetReplication(const Call& call) {
  BOOST_OUTCOME_TRY(const client::ServerDefaults defaults, call.fs.Defaults());
  const int64_t replication = call.parameters.Number("replication").value_or(defaults.replication);
  return BooleanResponse(call.fs.SetReplication(call.path, static_cast<uint16_t>(replication)));
}

Result<Response> CheckAccess(const Call& call) {
  const std::string_view wanted = call.parameters.Text("fsaction");
  for (uint8_t permissions = 0; permissions < 8; ++permissions) {
    if (client::FormatPermissions(permissions) != wanted) continue;
    return EmptyResponse(OrMissing(call.fs.CheckAccess(call.path, permissions), "Path not found: {}", call.path));
  }
  return OutsideDomain("fsaction", wanted, "[r-][w-][x-]");
}

Result<Response> SetQuota(const Call& call) {
  const auto quota = [&](std::string_view name) { return call.parameters.Number(name).value_or(client::kKeepQuota); };
  if (call.operation == "SETQUOTA") {
    return EmptyResponse(call.fs.SetQuota(call.path, quota("namespacequota"), quota("storagespacequota")));
  }
  const auto type = client::ParseStorageType(UpperCase(call.parameters.Text("storagetype")));
  if (!type) return InvalidParameter("storagetype", "There is no such storage type.");
  return EmptyResponse(call.fs.SetQuota(call.path, client::kKeepQuota, quota("storagespacequota"), type));
}

Result<Response> GetAclStatus(const Call& call) {
  BOOST_OUTCOME_TRY(const client::AclStatus acl, OrMissing(call.fs.GetAcl(call.path), "cannot find {}", call.path));
  return JsonResponse("AclStatus", Json::Object({{"entries", Json::Array(acl.entries, client::FormatAclEntry)},
                                                 {"group", acl.group},
                                                 {"owner", acl.owner},
                                                 {"permission", fmt::format("{:o}", acl.mode)},
                                                 {"stickyBit", (acl.mode & kStickyBit) != 0}}));
}

Result<Response> ApplyAcl(const Call& call, AclChange change) {
  const bool takes_entries = change != AclChange::kRemoveAll && change != AclChange::kRemoveDefault;
  const std::string_view spec = takes_entries ? call.parameters.Text("aclspec") : "";
  const bool with_permissions = change != AclChange::kRemoveEntries;
  const auto entries = client::ParseAclSpec(spec, with_permissions);
  if (entries) return EmptyResponse(call.fs.ChangeAcl(call.path, change, entries.value()));
  if (client::ParseAclSpec(spec, !with_permissions)) return Error{Errc::kInvalidArgument, entries.error().detail};
  return OutsideDomain("aclspec", spec, kAclPattern);
}

template <AclChange kChange>
Result<Response> ChangeAcl(const Call& call) {
  return ApplyAcl(call, kChange);
}

Result<Response> GetXattrs(const Call& call) {
  BOOST_OUTCOME_TRY(const auto xattrs, OrMissing(call.fs.GetXattrs(call.path, call.parameters.All("xattr.name")),
                                                 "cannot find {}", call.path));
  const std::string encoding = AsciiLower(call.parameters.Text("encoding"));
  return JsonResponse("XAttrs", Json::Array(xattrs, [&](const client::Xattr& xattr) {
                        const bool has_value = xattr.value && !xattr.value->empty();
                        const Json value = has_value ? Json(client::EncodeXattrValue(*xattr.value, encoding)) : nullptr;
                        return Json::Object({{"name", xattr.name}, {"value", value}});
                      }));
}

Result<Response> ListXattrs(const Call& call) {
  BOOST_OUTCOME_TRY(const std::vector<std::string> names,
                    OrMissing(call.fs.ListXattrs(call.path), "cannot find {}", call.path));
  return JsonResponse("XAttrNames", Json::Array(names).text());  // Clients expect the array inside a string.
}

Result<Response> SetXattr(const Call& call) {
  const Parameters& parameters = call.parameters;
  client::Xattr xattr{.name = std::string(parameters.Text("xattr.name"))};
  if (!parameters.Text("xattr.value").empty()) {
    BOOST_OUTCOME_TRY(xattr.value, client::DecodeXattrValue(parameters.Text("xattr.value")));
  }
  const auto mode = !parameters.Lists("flag", "replace")  ? client::XattrMode::kCreate
                    : !parameters.Lists("flag", "create") ? client::XattrMode::kReplace
                                                          : client::XattrMode::kCreateOrReplace;
  return EmptyResponse(call.fs.SetXattr(call.path, xattr, mode));
}

Result<Response> RemoveXattr(const Call& call) {
  return EmptyResponse(call.fs.RemoveXattr(call.path, call.parameters.Text("xattr.name")));
}

constexpr Operation kOperations[] = {
    {"PUT", "SETPERMISSION", SetPermission},
    {"PUT", "SETOWNER", SetOwner},
    {"PUT", "SETTIMES", SetTimes},
    {"PUT", "SETREPLICATION", SetReplication},
    {"GET", "CHECKACCESS", CheckAccess, "fsaction"},
    {"PUT", "SETQUOTA", SetQuota},
    {"PUT", "SETQUOTABYSTORAGETYPE", SetQuota, "storagetype"},
    {"GET", "GETACLSTATUS", GetAclStatus},
    {"PUT", "SETACL", ChangeAcl<AclChange::kSet>, "aclspec"},
    {"PUT", "MODIFYACLENTRIES", ChangeAcl<AclChange::kModify>, "aclspec"},
    {"PUT", "REMOVEACLENTRIES", ChangeAcl<AclChange::kRemoveEntries>, "aclspec"},
    {"PUT", "REMOVEDEFAULTACL", ChangeAcl<AclChange::kRemoveDefault>},
    {"PUT", "REMOVEACL", ChangeAcl<AclChange::kRemoveAll>},
    {"GET", "GETXATTRS", GetXattrs, "encoding"},
    {"GET", "LISTXATTRS", ListXattrs},
    {"PUT", "SETXATTR", SetXattr, "xattr.name flag"},
    {"PUT", "REMOVEXATTR", RemoveXattr, "xattr.name"},
};

}  // namespace

Operations AttributeOperations() { return kOperations; }

}  // namespace sengi::web
