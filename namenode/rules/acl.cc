#include "namenode/rules/acl.h"

#include <algorithm>

namespace sengi::namenode {
namespace {

using Scope = AclEntry::Scope;
using Type = AclEntry::Type;

constexpr size_t kMaxEntriesPerScope = 32;
constexpr Type kBaseTypes[] = {Type::kUser, Type::kGroup, Type::kOther};

// The entries of one scope, in order.
Acl OfScope(const Acl& acl, Scope scope) {
  Acl part;
  std::ranges::copy_if(acl, std::back_inserter(part), [scope](const AclEntry& entry) { return entry.scope == scope; });
  return part;
}

const AclEntry* FindUnnamed(const Acl& part, Type type) {
  const auto entry = std::ranges::find_if(part, [type](const AclEntry& e) { return e.type == type && e.name.empty(); });
  return entry == part.end() ? nullptr : &*entry;
}

void Sort(Acl& acl) { std::ranges::sort(acl, {}, &AclEntry::Key); }

Acl AccessEntries(const Inode& inode) {
  const auto from_mode = [&](Type type, int shift) {
    return AclEntry{.type = type, .rights = static_cast<uint8_t>(inode.mode >> shift & 7)};
  };
  Acl access = OfScope(inode.extras().acl, Scope::kAccess);
  access.push_back(from_mode(access.empty() ? Type::kGroup : Type::kMask, 3));
  access.push_back(from_mode(Type::kOther, 0));
  access.insert(access.begin(), from_mode(Type::kUser, 6));
  return access;
}

// In order, the first entry is the owner's, the last is others', and the one before it is the mask or else the group's.
void Store(Inode& inode, const Acl& access, const Acl& defaults) {
  inode.mode = static_cast<uint16_t>((inode.mode & kStickyBit) | access.front().rights << 6 |
                                     access[access.size() - 2].rights << 3 | access.back().rights);
  Extras extras = inode.extras();
  extras.acl.assign(access.begin() + 1, access.end() - 2);
  extras.acl.insert(extras.acl.end(), defaults.begin(), defaults.end());
  inode.SetExtras(std::move(extras));
}

Result<> CheckSize(const Acl& part) {
  if (part.size() <= kMaxEntriesPerScope) return Ok();
  return Fail(Errc::kAcl, "Invalid ACL: ACL has {} {} entries, which exceeds maximum of {}.", part.size(),
              part.front().scope == Scope::kAccess ? "access" : "default", kMaxEntriesPerScope);
}

Result<> Validate(const Acl& part, Scope scope) {
  if (std::ranges::adjacent_find(part, {}, &AclEntry::Key) != part.end()) {
    return Fail(Errc::kAcl, "Invalid ACL: multiple entries with same scope, type and name.");
  }
  for (const AclEntry& entry : part) {
    if (!entry.name.empty() && (entry.type == Type::kMask || entry.type == Type::kOther)) {
      constexpr std::string_view kRights[] = {"---", "--x", "-w-", "-wx", "r--", "r-x", "rw-", "rwx"};
      return Fail(Errc::kAcl, "Invalid ACL: this entry type must not have a name: {}{}:{}:{}.",
                  scope == Scope::kAccess ? "" : "default:", entry.type == Type::kMask ? "mask" : "other",
                  entry.name.name(), kRights[entry.rights & 7]);
    }
  }
  BOOST_OUTCOME_TRY(CheckSize(part));
  if (std::ranges::all_of(kBaseTypes, [&](Type type) { return FindUnnamed(part, type) != nullptr; })) return Ok();
  return Fail(Errc::kAcl, "Invalid {}ACL: the user, group and other entries are required.",
              scope == Scope::kAccess ? "" : "default ");
}

// Unless the edit names it, the mask is worked out afresh: the rights of all groups and named users together.
Result<> SettleMask(Acl& part, bool is_mask_named) {
  const bool has_mask = FindUnnamed(part, Type::kMask) != nullptr;
  const bool needs_mask = std::ranges::any_of(part, [](const AclEntry& entry) { return !entry.name.empty(); });
  if (is_mask_named) {
    return has_mask || !needs_mask ? Ok() : Fail(Errc::kAcl, "Invalid ACL: mask is required and cannot be deleted.");
  }
  std::erase_if(part, [](const AclEntry& entry) { return entry.type == Type::kMask && entry.name.empty(); });
  if (part.empty() || (!has_mask && !needs_mask)) return Ok();
  AclEntry mask{.scope = part.front().scope, .type = Type::kMask};
  for (const AclEntry& entry : part) {
    if (entry.type == Type::kGroup || !entry.name.empty()) mask.rights |= entry.rights;
  }
  part.push_back(mask);
  return Ok();
}

// `access` is null while that scope itself is edited. Default entries that are missing are copied from it.
Result<> EditScope(Acl& part, AclEdit edit, Acl given, const Acl* access) {
  BOOST_OUTCOME_TRY(CheckSize(given));
  const auto has_key_in = [](const Acl& acl, const AclEntry& entry) {
    return std::ranges::find(acl, entry.Key(), &AclEntry::Key) != acl.end();
  };
  if (edit == AclEdit::kRemove) std::erase_if(given, [&](const AclEntry& entry) { return !has_key_in(part, entry); });
  if (given.empty()) return Ok();
  const Scope scope = given.front().scope;
  std::erase_if(part, [&](const AclEntry& entry) { return edit == AclEdit::kReplace || has_key_in(given, entry); });
  if (edit != AclEdit::kRemove) part.insert(part.end(), given.begin(), given.end());

  if (access != nullptr) {
    const bool has_only_a_mask = part.size() == 1 && part.front().type == Type::kMask;
    if (part.empty() || has_only_a_mask) {
      part.clear();
      return Ok();
    }
    for (const Type type : kBaseTypes) {
      if (FindUnnamed(part, type) == nullptr) part.push_back({scope, type, {}, FindUnnamed(*access, type)->rights});
    }
  }
  BOOST_OUTCOME_TRY(SettleMask(part, FindUnnamed(given, Type::kMask) != nullptr));
  Sort(part);
  return Validate(part, scope);
}

}  // namespace

Result<> EditAcl(Inode& inode, AclEdit edit, const Acl& entries) {
  if (edit == AclEdit::kReplace && entries.empty()) {
    RemoveAcl(inode);
    return Ok();
  }
  Acl access = AccessEntries(inode);
  Acl defaults = OfScope(inode.extras().acl, Scope::kDefault);
  BOOST_OUTCOME_TRY(EditScope(access, edit, OfScope(entries, Scope::kAccess), nullptr));
  BOOST_OUTCOME_TRY(EditScope(defaults, edit, OfScope(entries, Scope::kDefault), &access));
  if (!defaults.empty() && !inode.IsDirectory()) {
    return Fail(Errc::kAcl, "Invalid ACL: only directories may have a default ACL.");
  }
  Store(inode, access, defaults);
  return Ok();
}

void RemoveDefaultAcl(Inode& inode) { Store(inode, AccessEntries(inode), {}); }

void RemoveAcl(Inode& inode) {
  Acl access = AccessEntries(inode);
  std::erase_if(access, [](const AclEntry& entry) { return !entry.name.empty() || entry.type == Type::kMask; });
  Store(inode, access, {});
}

void InheritAcl(const Inode& parent, uint16_t unmasked_mode, Inode& child) {
  const Acl defaults = OfScope(parent.extras().acl, Scope::kDefault);
  if (defaults.empty()) return;
  Acl access = defaults;
  for (AclEntry& entry : access) entry.scope = Scope::kAccess;
  access.front().rights &= unmasked_mode >> 6;
  access[access.size() - 2].rights &= unmasked_mode >> 3;
  access.back().rights &= unmasked_mode;
  child.mode = unmasked_mode;
  Store(child, access, child.IsDirectory() ? defaults : Acl());
}

}  // namespace sengi::namenode
