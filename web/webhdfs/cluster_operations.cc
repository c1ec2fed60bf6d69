#include "web/webhdfs/operation.h"

namespace sengi::web {
namespace {

constexpr uint8_t kHotPolicyId = 7;
constexpr uint8_t kRead = 4;
constexpr uint8_t kWrite = 2;

Result<Response> GetStatus(const Call& call) {
  BOOST_OUTCOME_TRY(const client::FsStatus status, call.fs.Status());
  return JsonResponse(
      "FsStatus",
      Json::Object({{"capacity", status.capacity}, {"remaining", status.remaining}, {"used", status.used}}));
}

Result<Response> GetServerDefaults(const Call& call) {
  BOOST_OUTCOME_TRY(const client::ServerDefaults defaults, call.fs.Defaults());
  BOOST_OUTCOME_TRY(const int64_t buffer_bytes, call.config.Number("io.file.buffer.size"));
  return JsonResponse("FsServerDefaults", Json::Object({{"blockSize", defaults.block_size},
                                                        {"bytesPerChecksum", defaults.checksums.chunk_bytes},
                                                        {"checksumType", static_cast<int>(defaults.checksums.type)},
                                                        {"defaultStoragePolicyId", kHotPolicyId},
                                                        {"encryptDataTransfer", defaults.encrypts_data_transfer},
                                                        {"fileBufferSize", buffer_bytes},
                                                        {"keyProviderUri", ""},
                                                        {"replication", defaults.replication},
                                                        {"trashInterval", defaults.trash_interval_minutes},
                                                        {"writePacketSize", defaults.packet_bytes}}));
}

Json DescribePolicy(const client::StoragePolicy& policy) {
  const auto names = [](const std::vector<client::StorageType>& types) {
    return Json::Array(types, [](client::StorageType type) { return client::NameOf(type); });
  };
  return Json::Object({{"copyOnCreateFile", policy.name == "LAZY_PERSIST"},
                       {"creationFallbacks", names(policy.creation_fallbacks)},
                       {"id", policy.id},
                       {"name", policy.name},
                       {"replicationFallbacks", names(policy.replication_fallbacks)},
                       {"storageTypes", names(policy.storage_types)}});
}

Result<Response> GetAllStoragePolicies(const Call& call) {
  BOOST_OUTCOME_TRY(const auto policies, call.fs.StoragePolicies());
  return JsonResponse("BlockStoragePolicies",
                      Json::Object({{"BlockStoragePolicy", Json::Array(policies, DescribePolicy)}}));
}

Result<Response> GetStoragePolicy(const Call& call) {
  BOOST_OUTCOME_TRY(const client::StoragePolicy policy,
                    OrMissing(call.fs.GetStoragePolicy(call.path), "File/Directory does not exist: {}", call.path));
  return JsonResponse("BlockStoragePolicy", DescribePolicy(policy));
}

Result<Response> SetStoragePolicy(const Call& call) {
  const std::string_view name = call.parameters.Text("storagepolicy");
  if (name.empty()) return Error{Errc::kIllegalArgument, "Storage policy name is empty."};
  return EmptyResponse(call.fs.SetStoragePolicy(call.path, name));
}

Result<Response> UnsetStoragePolicy(const Call& call) { return EmptyResponse(call.fs.SetStoragePolicy(call.path, "")); }

// The rest are of features that Sengi lacks. As over RPC, a question gets the answer of a cluster that does not use the
// feature, and a change is refused.

Error Unsupported(std::string_view feature, const Call& call) {
  return Fail(Errc::kUnsupported, "Sengi does not support {}: {}", feature, call.operation);
}
Result<Response> NoSnapshots(const Call& call) { return Unsupported("snapshots", call); }
Result<Response> NoErasureCoding(const Call& call) { return Unsupported("erasure coding", call); }
Result<Response> NoKerberos(const Call& call) { return Unsupported("Kerberos or its delegation tokens", call); }
Result<Response> NoStorageTiers(const Call& call) { return Unsupported("moving blocks between storage types", call); }

Result<Response> GetDelegationToken(const Call&) { return JsonResponse("Token", nullptr); }
Result<Response> GetSnapshottableDirectories(const Call&) {
  return JsonResponse("SnapshottableDirectoryList", nullptr);
}
Result<Response> GetEcCodecs(const Call&) { return JsonResponse("ErasureCodingCodecs", Json::Object()); }

Result<Response> GetEcPolicies(const Call&) {
  return JsonResponse("ErasureCodingPolicies", Json::Object({{"ErasureCodingPolicyInfo", Json::Array()}}));
}

Result<Response> GetEcPolicy(const Call& call) {
  BOOST_OUTCOME_TRY(OrMissing(call.fs.CheckAccess(call.path, kRead), "Path not found: {}", call.path));
  return JsonResponse(nullptr);
}

Result<Response> UnsetEcPolicy(const Call& call) { return EmptyResponse(call.fs.CheckAccess(call.path, kWrite)); }

Result<Response> SetEcPolicy(const Call& call) {
  return call.parameters.Text("ecpolicy") == "replication" ? UnsetEcPolicy(call) : NoErasureCoding(call);
}

constexpr Operation kOperations[] = {
    {"GET", "GETSTATUS", GetStatus},
    {"GET", "GETSERVERDEFAULTS", GetServerDefaults},
    {"GET", "GETALLSTORAGEPOLICY", GetAllStoragePolicies},
    {"GET", "GETSTORAGEPOLICY", GetStoragePolicy},
    {"PUT", "SETSTORAGEPOLICY", SetStoragePolicy},
    {"POST", "UNSETSTORAGEPOLICY", UnsetStoragePolicy},
    {"PUT", "SATISFYSTORAGEPOLICY", NoStorageTiers},
    {"GET", "GETDELEGATIONTOKEN", GetDelegationToken},
    {"PUT", "RENEWDELEGATIONTOKEN", NoKerberos},
    {"PUT", "CANCELDELEGATIONTOKEN", NoKerberos},
    {"GET", "GETSNAPSHOTTABLEDIRECTORYLIST", GetSnapshottableDirectories},
    {"GET", "GETSNAPSHOTLIST", NoSnapshots},
    {"GET", "GETSNAPSHOTDIFF", NoSnapshots},
    {"GET", "GETSNAPSHOTDIFFLISTING", NoSnapshots},
    {"PUT", "ALLOWSNAPSHOT", NoSnapshots},
    {"PUT", "DISALLOWSNAPSHOT", NoSnapshots},
    {"PUT", "CREATESNAPSHOT", NoSnapshots},
    {"PUT", "RENAMESNAPSHOT", NoSnapshots},
    {"DELETE", "DELETESNAPSHOT", NoSnapshots},
    {"GET", "GETECPOLICY", GetEcPolicy},
    {"GET", "GETECPOLICIES", GetEcPolicies},
    {"GET", "GETECCODECS", GetEcCodecs},
    {"PUT", "SETECPOLICY", SetEcPolicy, "ecpolicy"},
    {"POST", "UNSETECPOLICY", UnsetEcPolicy},
    {"PUT", "ENABLEECPOLICY", NoErasureCoding},
    {"PUT", "DISABLEECPOLICY", NoErasureCoding},
};

}  // namespace

Operations ClusterOperations() { return kOperations; }

}  // namespace sengi::web
