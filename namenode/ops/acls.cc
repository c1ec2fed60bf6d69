#include "namenode/ops/operations.h"
#include "namenode/rules/acl.h"
#include "namenode/rules/paths.h"
#include "wire/proto/attributes.pb.h"

namespace sengi::namenode {
namespace {

constexpr int kMaxEntriesInRequest = 1024;

template <class Request>
Result<> Edit(Txn& txn, const Request& request, AclEdit edit) {
  BOOST_OUTCOME_TRY(Inode inode, OwnedInode(txn, request.src()));
  Acl entries;
  for (const wire::AclEntryProto& entry : request.aclspec()) {
    if (entry.name().size() > kMaxPrincipalBytes || request.aclspec_size() > kMaxEntriesInRequest) {
      return Fail(Errc::kAcl, "Invalid ACL: too many entries, or a name of more than {} bytes.", kMaxPrincipalBytes);
    }
    entries.push_back({static_cast<AclEntry::Scope>(entry.scope()), static_cast<AclEntry::Type>(entry.type()),
                       Principal(entry.name()), static_cast<uint8_t>(entry.permissions())});
  }
  if (const Result<> edited = EditAcl(inode, edit, entries); !edited) {
    return Fail(Errc::kAcl, "{} Path: {}", edited.error().detail, request.src());
  }
  txn.Put(std::move(inode));
  return Ok();
}

Result<> Strip(Txn& txn, std::string_view path, void (*remove)(Inode&)) {
  BOOST_OUTCOME_TRY(Inode inode, OwnedInode(txn, path));
  remove(inode);
  txn.Put(std::move(inode));
  return Ok();
}

Result<> SetAcl(Txn& txn, const wire::SetAclRequestProto& request, wire::SetAclResponseProto&) {
  return Edit(txn, request, AclEdit::kReplace);
}

Result<> ModifyAclEntries(Txn& txn, const wire::ModifyAclEntriesRequestProto& request,
                          wire::ModifyAclEntriesResponseProto&) {
  return Edit(txn, request, AclEdit::kMerge);
}

Result<> RemoveAclEntries(Txn& txn, const wire::RemoveAclEntriesRequestProto& request,
                          wire::RemoveAclEntriesResponseProto&) {
  return Edit(txn, request, AclEdit::kRemove);
}

Result<> RemoveDefaultEntries(Txn& txn, const wire::RemoveDefaultAclRequestProto& request,
                              wire::RemoveDefaultAclResponseProto&) {
  return Strip(txn, request.src(), RemoveDefaultAcl);
}

Result<> RemoveAllEntries(Txn& txn, const wire::RemoveAclRequestProto& request, wire::RemoveAclResponseProto&) {
  return Strip(txn, request.src(), RemoveAcl);
}

Result<> GetAclStatus(Txn& txn, const wire::GetAclStatusRequestProto& request,
                      wire::GetAclStatusResponseProto& response) {
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.src()));
  BOOST_OUTCOME_TRY(const Node* node, Existing(place));
  wire::AclStatusProto& status = *response.mutable_result();
  status.set_owner(node->inode.owner.name());
  status.set_group(node->inode.group.name());
  status.set_sticky((node->inode.mode & kStickyBit) != 0);
  status.mutable_permission()->set_perm(node->inode.mode);
  for (const AclEntry& entry : node->inode.extras().acl) {
    wire::AclEntryProto& described = *status.add_entries();
    described.set_scope(static_cast<wire::AclEntryProto::AclEntryScopeProto>(entry.scope));
    described.set_type(static_cast<wire::AclEntryProto::AclEntryTypeProto>(entry.type));
    described.set_permissions(static_cast<wire::AclEntryProto::FsActionProto>(entry.rights));
    if (!entry.name.empty()) described.set_name(entry.name.name());
  }
  return Ok();
}

constexpr Method kMethods[] = {
    {.name = "setAcl", .run = Run<SetAcl>, .change = "set ACL on "},
    {.name = "modifyAclEntries", .run = Run<ModifyAclEntries>, .change = "modify ACL entries on "},
    {.name = "removeAclEntries", .run = Run<RemoveAclEntries>, .change = "remove ACL entries on "},
    {.name = "removeDefaultAcl", .run = Run<RemoveDefaultEntries>, .change = "remove default ACL entries on "},
    {.name = "removeAcl", .run = Run<RemoveAllEntries>, .change = "remove ACL on "},
    {.name = "getAclStatus", .run = Run<GetAclStatus>},
};

}  // namespace

Methods AclMethods() { return kMethods; }

}  // namespace sengi::namenode
