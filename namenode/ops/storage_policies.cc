#include "base/text.h"
#include "namenode/ops/operations.h"
#include "namenode/rules/paths.h"
#include "namenode/rules/permissions.h"
#include "wire/proto/features.pb.h"

namespace sengi::namenode {
namespace {

using Types = std::initializer_list<wire::StorageTypeProto>;
using enum wire::StorageTypeProto;

struct Policy {
  uint8_t id;
  std::string_view name;
  Types creation;
  Types creation_fallback;
  Types replication_fallback;
};

// Apache's list, which clients ask for in passing. All of Sengi's storage counts as DISK, so only HOT can be kept to.
const Policy kHot = {7, "HOT", {DISK}, {}, {ARCHIVE}};
const Policy kPolicies[] = {
    {1, "PROVIDED", {PROVIDED, DISK}, {PROVIDED, DISK}, {PROVIDED, DISK}},
    {2, "COLD", {ARCHIVE}, {}, {}},
    {5, "WARM", {DISK, ARCHIVE}, {DISK, ARCHIVE}, {DISK, ARCHIVE}},
    kHot,
    {10, "ONE_SSD", {SSD, DISK}, {SSD, DISK}, {SSD, DISK}},
    {12, "ALL_SSD", {SSD}, {DISK}, {DISK}},
    {14, "ALL_NVDIMM", {NVDIMM}, {DISK}, {DISK}},
    {15, "LAZY_PERSIST", {RAM_DISK, DISK}, {DISK}, {DISK}},
};

void Describe(const Policy& policy, wire::BlockStoragePolicyProto& described) {
  described.set_policyid(policy.id);
  described.set_name(std::string(policy.name));
  for (const auto type : policy.creation) described.mutable_creationpolicy()->add_storagetypes(type);
  for (const auto type : policy.creation_fallback) described.mutable_creationfallbackpolicy()->add_storagetypes(type);
  for (const auto type : policy.replication_fallback) {
    described.mutable_replicationfallbackpolicy()->add_storagetypes(type);
  }
}

Result<> Assign(Txn& txn, std::string_view path, uint8_t policy_id) {
  BOOST_OUTCOME_TRY(const Node* node, Accessible(txn, path, kWrite));
  Inode inode = node->inode;
  inode.storage_policy = policy_id;
  txn.Put(std::move(inode));
  return Ok();
}

Result<> GetStoragePolicies(Txn&, const wire::GetStoragePoliciesRequestProto&,
                            wire::GetStoragePoliciesResponseProto& response) {
  for (const Policy& policy : kPolicies) Describe(policy, *response.add_policies());
  return Ok();
}

Result<> GetStoragePolicy(Txn& txn, const wire::GetStoragePolicyRequestProto& request,
                          wire::GetStoragePolicyResponseProto& response) {
  BOOST_OUTCOME_TRY(Accessible(txn, request.path(), kRead));
  Describe(kHot, *response.mutable_storagepolicy());
  return Ok();
}

Result<> SetStoragePolicy(Txn& txn, const wire::SetStoragePolicyRequestProto& request,
                          wire::SetStoragePolicyResponseProto&) {
  BOOST_OUTCOME_TRY(const uint8_t id, StoragePolicyId(request.policyname()));
  return Assign(txn, request.src(), id);
}

Result<> UnsetStoragePolicy(Txn& txn, const wire::UnsetStoragePolicyRequestProto& request,
                            wire::UnsetStoragePolicyResponseProto&) {
  return Assign(txn, request.src(), 0);
}

constexpr Method kMethods[] = {
    {.name = "getStoragePolicies", .run = Run<GetStoragePolicies>},
    {.name = "getStoragePolicy", .run = Run<GetStoragePolicy>},
    {.name = "setStoragePolicy", .run = Run<SetStoragePolicy>, .change = "set storage policy for "},
    {.name = "unsetStoragePolicy", .run = Run<UnsetStoragePolicy>, .change = "unset storage policy for "},
};

}  // namespace

Methods StoragePolicyMethods() { return kMethods; }

Result<uint8_t> StoragePolicyId(std::string_view name) {
  const auto* policy =
      std::ranges::find(kPolicies, AsciiLower(name), [](const Policy& known) { return AsciiLower(known.name); });
  if (policy == std::end(kPolicies)) {
    return Fail(Errc::kInvalidArgument, "Cannot find a block policy with the name {}", name);
  }
  if (policy->id != kHot.id) {
    return Fail(Errc::kUnsupported, "Sengi does not support storage policies other than HOT: {}", name);
  }
  return policy->id;
}

}  // namespace sengi::namenode
