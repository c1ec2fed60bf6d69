#include "namenode/ops/operations.h"
#include "namenode/rules/new_inodes.h"
#include "namenode/rules/open_files.h"
#include "namenode/rules/permissions.h"
#include "wire/proto/attributes.pb.h"

namespace sengi::namenode {
namespace {

Result<> SetPermission(Txn& txn, const wire::SetPermissionRequestProto& request, wire::SetPermissionResponseProto&) {
  BOOST_OUTCOME_TRY(Inode inode, OwnedInode(txn, request.src()));
  inode.mode = ModeOf(request.permission());
  txn.Put(std::move(inode));
  return Ok();
}

// An empty name leaves that part as it is: Go and snakebite send one for "none".
Result<> SetOwner(Txn& txn, const wire::SetOwnerRequestProto& request, wire::SetOwnerResponseProto&) {
  BOOST_OUTCOME_TRY(Inode inode, OwnedInode(txn, request.src(), TakingLinkById(request.src())));
  const Caller& caller = txn.caller;
  const std::string& user = request.username();
  const std::string& group = request.groupname();
  if (std::max(user.size(), group.size()) > kMaxPrincipalBytes) {
    return Fail(Errc::kIllegalArgument, "The name of a user or a group has at most {} bytes", kMaxPrincipalBytes);
  }
  if (!caller.is_superuser && !user.empty() && user != caller.user.name()) {
    return Fail(Errc::kAccessDenied, "User {} is not a super user (non-super user cannot change owner).",
                caller.user.name());
  }
  if (!caller.is_superuser && !group.empty() && std::ranges::count(caller.groups, group, &Principal::name) == 0) {
    return Fail(Errc::kAccessDenied, "User {} does not belong to {}", caller.user.name(), group);
  }
  if (!user.empty()) inode.owner = Principal(user);
  if (!group.empty()) inode.group = Principal(group);
  txn.Put(std::move(inode));
  return Ok();
}

Result<> SetTimes(Txn& txn, const wire::SetTimesRequestProto& request, wire::SetTimesResponseProto&) {
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.src(), TakingLinkById(request.src())));
  const Node* node = place.Target();
  if (node == nullptr) return Fail(Errc::kNotFound, "File/Directory {} does not exist.", place.path);
  BOOST_OUTCOME_TRY(node->inode.IsSymlink() ? RequireOwner(txn.caller, node) : Require(txn.caller, node, kWrite));
  Inode inode = node->inode;
  if (const auto millis = static_cast<int64_t>(request.mtime()); millis >= 0) inode.modified_millis = millis;
  if (const auto millis = static_cast<int64_t>(request.atime()); millis >= 0) inode.accessed_millis = millis;
  txn.Put(std::move(inode));
  return Ok();
}

Result<> SetReplication(Txn& txn, const wire::SetReplicationRequestProto& request,
                        wire::SetReplicationResponseProto& response) {
  BOOST_OUTCOME_TRY(CheckReplication(txn, request.src(), request.replication()));
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.src()));
  const Node* node = place.Target();
  BOOST_OUTCOME_TRY(Require(txn.caller, node, kWrite));
  response.set_result(node != nullptr && node->inode.IsFile());
  if (!response.result()) return Ok();
  Inode file = node->inode;
  file.replication = static_cast<uint16_t>(request.replication());
  txn.Put(std::move(file));
  return Ok();
}

Result<> CheckAccess(Txn& txn, const wire::CheckAccessRequestProto& request, wire::CheckAccessResponseProto&) {
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.path()));
  if (place.Target() == nullptr) return Fail(Errc::kNotFound, "Path not found");
  return Require(txn.caller, place.Target(), static_cast<Rights>(request.mode()));
}

constexpr Method kMethods[] = {
    {.name = "setPermission", .run = Run<SetPermission>, .change = "set permission for "},
    {.name = "setOwner", .run = Run<SetOwner>, .change = "set owner for "},
    {.name = "setTimes", .run = Run<SetTimes>, .change = "set times "},
    {.name = "setReplication", .run = Run<SetReplication>, .change = "set replication for "},
    {.name = "checkAccess", .run = Run<CheckAccess>},
};

}  // namespace

Methods AttributeMethods() { return kMethods; }

}  // namespace sengi::namenode
