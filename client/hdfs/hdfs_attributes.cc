#include <array>

#include "base/text.h"
#include "client/hdfs/hdfs_file_system.h"
#include "client/hdfs/session.h"
#include "wire/proto/attributes.pb.h"
#include "wire/proto/features.pb.h"

namespace sengi::client {
namespace {

// In the order of XAttrNamespaceProto.
constexpr std::array<std::string_view, 5> kXattrPrefixes = {"user", "trusted", "security", "system", "raw"};

Result<> SetXattrName(wire::XAttrProto& proto, std::string_view name) {
  const size_t dot = name.find('.');
  const auto* prefix = std::ranges::find(kXattrPrefixes, AsciiLower(name.substr(0, dot)));
  if (dot == std::string_view::npos || prefix == kXattrPrefixes.end()) {
    return Error{Errc::kInvalidArgument,
                 "An XAttr name must be prefixed with user/trusted/security/system/raw, followed by a '.'"};
  }
  if (dot + 1 == name.size()) return Error{Errc::kInvalidArgument, "XAttr name cannot be empty."};
  proto.set_namespace_(static_cast<wire::XAttrProto::XAttrNamespaceProto>(prefix - kXattrPrefixes.begin()));
  proto.set_name(std::string(name.substr(dot + 1)));
  return Ok();
}

std::string XattrNameOf(const wire::XAttrProto& proto) {
  return fmt::format("{}.{}", kXattrPrefixes.at(proto.namespace_()), proto.name());
}

// ContentSummaryProto and QuotaUsageProto have these fields under the same names.
template <class Proto>
QuotaUsage UsageFrom(const Proto& proto, uint64_t names) {
  QuotaUsage usage{names, static_cast<int64_t>(proto.quota()), proto.spaceconsumed(),
                   static_cast<int64_t>(proto.spacequota())};
  for (const wire::StorageTypeQuotaInfoProto& each : proto.typequotainfos().typequotainfo()) {
    usage.by_storage_type.push_back(
        {static_cast<StorageType>(each.type()), static_cast<int64_t>(each.quota()), each.consumed()});
  }
  return usage;
}

std::vector<StorageType> TypesFrom(const wire::StorageTypesProto& proto) {
  std::vector<StorageType> types;
  for (const int type : proto.storagetypes()) types.push_back(static_cast<StorageType>(type));
  return types;
}

StoragePolicy PolicyFrom(const wire::BlockStoragePolicyProto& proto) {
  return {static_cast<uint8_t>(proto.policyid()), proto.name(), TypesFrom(proto.creationpolicy()),
          TypesFrom(proto.creationfallbackpolicy()), TypesFrom(proto.replicationfallbackpolicy())};
}

}  // namespace

Result<> HdfsFileSystem::SetPermission(std::string_view path, uint16_t mode) {
  wire::SetPermissionRequestProto request;
  wire::SetPermissionResponseProto response;
  request.mutable_permission()->set_perm(mode);
  return CallOn(path, request.mutable_src(), "setPermission", request, response);
}

Result<> HdfsFileSystem::SetOwner(std::string_view path, std::string_view owner, std::string_view group) {
  wire::SetOwnerRequestProto request;
  wire::SetOwnerResponseProto response;
  if (!owner.empty()) request.set_username(std::string(owner));
  if (!group.empty()) request.set_groupname(std::string(group));
  return CallOn(path, request.mutable_src(), "setOwner", request, response);
}

Result<> HdfsFileSystem::SetTimes(std::string_view path, int64_t modification_time, int64_t access_time) {
  wire::SetTimesRequestProto request;
  wire::SetTimesResponseProto response;
  request.set_mtime(modification_time);
  request.set_atime(access_time);
  return CallOn(path, request.mutable_src(), "setTimes", request, response);
}

Result<bool> HdfsFileSystem::SetReplication(std::string_view path, uint16_t replication) {
  wire::SetReplicationRequestProto request;
  wire::SetReplicationResponseProto response;
  request.set_replication(replication);
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_src(), "setReplication", request, response));
  return response.result();
}

Result<> HdfsFileSystem::CheckAccess(std::string_view path, uint8_t permissions) {
  wire::CheckAccessRequestProto request;
  wire::CheckAccessResponseProto response;
  request.set_mode(static_cast<wire::AclEntryProto::FsActionProto>(permissions & wire::AclEntryProto::PERM_ALL));
  return CallOn(path, request.mutable_path(), "checkAccess", request, response);
}

Result<ContentSummary> HdfsFileSystem::Summarize(std::string_view path) {
  wire::GetContentSummaryRequestProto request;
  wire::GetContentSummaryResponseProto response;
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_path(), "getContentSummary", request, response));
  const wire::ContentSummaryProto& proto = response.summary();
  return ContentSummary{.length = proto.length(),
                        .files = proto.filecount(),
                        .directories = proto.directorycount(),
                        .usage = UsageFrom(proto, proto.filecount() + proto.directorycount()),
                        .snapshot_length = proto.snapshotlength(),
                        .snapshot_files = proto.snapshotfilecount(),
                        .snapshot_directories = proto.snapshotdirectorycount(),
                        .snapshot_space_consumed = proto.snapshotspaceconsumed(),
                        .erasure_coding_policy = proto.erasurecodingpolicy()};
}

Result<QuotaUsage> HdfsFileSystem::GetQuotaUsage(std::string_view path) {
  wire::GetQuotaUsageRequestProto request;
  wire::GetQuotaUsageResponseProto response;
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_path(), "getQuotaUsage", request, response));
  return UsageFrom(response.usage(), response.usage().fileanddirectorycount());
}

Result<> HdfsFileSystem::SetQuota(std::string_view path, int64_t name_quota, int64_t space_quota,
                                  std::optional<StorageType> type) {
  wire::SetQuotaRequestProto request;
  wire::SetQuotaResponseProto response;
  request.set_namespacequota(name_quota);
  request.set_storagespacequota(space_quota);
  if (type) request.set_storagetype(static_cast<wire::StorageTypeProto>(*type));
  return CallOn(path, request.mutable_path(), "setQuota", request, response);
}

Result<AclStatus> HdfsFileSystem::GetAcl(std::string_view path) {
  wire::GetAclStatusRequestProto request;
  wire::GetAclStatusResponseProto response;
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_src(), "getAclStatus", request, response));
  const wire::AclStatusProto& proto = response.result();
  AclStatus status{proto.owner(), proto.group(),
                   static_cast<uint16_t>((proto.permission().perm() & 0777) | (proto.sticky() ? 01000 : 0))};
  for (const wire::AclEntryProto& entry : proto.entries()) {
    status.entries.push_back({entry.scope() == wire::AclEntryProto::DEFAULT, static_cast<AclEntry::Type>(entry.type()),
                              entry.name(), static_cast<uint8_t>(entry.permissions())});
  }
  return status;
}

// On the wire the five calls differ only in their names, and in whether they have entries.
Result<> HdfsFileSystem::ChangeAcl(std::string_view path, AclChange change, std::span<const AclEntry> entries) {
  using Proto = wire::AclEntryProto;
  wire::SetAclRequestProto request;
  wire::SetAclResponseProto response;
  for (const AclEntry& entry : entries) {
    Proto& proto = *request.add_aclspec();
    proto.set_scope(entry.is_default ? Proto::DEFAULT : Proto::ACCESS);
    proto.set_type(static_cast<Proto::AclEntryTypeProto>(entry.type));
    proto.set_permissions(static_cast<Proto::FsActionProto>(entry.permissions & Proto::PERM_ALL));
    if (!entry.name.empty()) proto.set_name(entry.name);
  }
  return CallOn(path, request.mutable_src(), MethodOf(change), request, response);
}

Result<std::vector<Xattr>> HdfsFileSystem::GetXattrs(std::string_view path, std::span<const std::string> names) {
  wire::GetXAttrsRequestProto request;
  wire::GetXAttrsResponseProto response;
  for (const std::string& name : names) {
    BOOST_OUTCOME_TRY(SetXattrName(*request.add_xattrs(), name));
  }
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_src(), "getXAttrs", request, response));
  std::vector<Xattr> xattrs;
  for (const wire::XAttrProto& proto : response.xattrs()) {
    xattrs.push_back({XattrNameOf(proto), proto.has_value() ? std::optional(proto.value()) : std::nullopt});
  }
  return xattrs;
}

Result<std::vector<std::string>> HdfsFileSystem::ListXattrs(std::string_view path) {
  wire::ListXAttrsRequestProto request;
  wire::ListXAttrsResponseProto response;
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_src(), "listXAttrs", request, response));
  std::vector<std::string> names;
  for (const wire::XAttrProto& proto : response.xattrs()) names.push_back(XattrNameOf(proto));
  return names;
}

Result<> HdfsFileSystem::SetXattr(std::string_view path, const Xattr& xattr, XattrMode mode) {
  wire::SetXAttrRequestProto request;
  wire::SetXAttrResponseProto response;
  BOOST_OUTCOME_TRY(SetXattrName(*request.mutable_xattr(), xattr.name));
  if (xattr.value) request.mutable_xattr()->set_value(*xattr.value);
  request.set_flag(static_cast<uint32_t>(mode));
  return CallOn(path, request.mutable_src(), "setXAttr", request, response);
}

Result<> HdfsFileSystem::RemoveXattr(std::string_view path, std::string_view name) {
  wire::RemoveXAttrRequestProto request;
  wire::RemoveXAttrResponseProto response;
  BOOST_OUTCOME_TRY(SetXattrName(*request.mutable_xattr(), name));
  return CallOn(path, request.mutable_src(), "removeXAttr", request, response);
}

Result<std::vector<StoragePolicy>> HdfsFileSystem::StoragePolicies() {
  wire::GetStoragePoliciesResponseProto response;
  BOOST_OUTCOME_TRY(session_->namenode.Call("getStoragePolicies", wire::GetStoragePoliciesRequestProto(), response));
  std::vector<StoragePolicy> policies;
  for (const wire::BlockStoragePolicyProto& proto : response.policies()) policies.push_back(PolicyFrom(proto));
  return policies;
}

Result<StoragePolicy> HdfsFileSystem::GetStoragePolicy(std::string_view path) {
  wire::GetStoragePolicyRequestProto request;
  wire::GetStoragePolicyResponseProto response;
  BOOST_OUTCOME_TRY(CallOn(path, request.mutable_path(), "getStoragePolicy", request, response));
  return PolicyFrom(response.storagepolicy());
}

Result<> HdfsFileSystem::SetStoragePolicy(std::string_view path, std::string_view name) {
  if (name.empty()) {
    wire::UnsetStoragePolicyRequestProto request;
    wire::UnsetStoragePolicyResponseProto response;
    return CallOn(path, request.mutable_src(), "unsetStoragePolicy", request, response);
  }
  wire::SetStoragePolicyRequestProto request;
  wire::SetStoragePolicyResponseProto response;
  request.set_policyname(std::string(name));
  return CallOn(path, request.mutable_src(), "setStoragePolicy", request, response);
}

}  // namespace sengi::client
