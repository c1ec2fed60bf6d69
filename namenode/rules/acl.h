#pragma once

#include "base/result.h"
#include "namenode/store/inode.h"

// POSIX ACLs with Apache's rules for masks and defaults. An inode stores three entries in its mode and the rest apart;
// the functions here work on the whole list.
namespace sengi::namenode {

enum class AclEdit : uint8_t {
  kMerge,    // Adds the entries, or changes those with their keys.
  kRemove,   // Removes those with their keys.
  kReplace,  // Replaces each scope that they mention.
};

Result<> EditAcl(Inode& inode, AclEdit edit, const Acl& entries);
void RemoveDefaultAcl(Inode& inode);
void RemoveAcl(Inode& inode);

// Gives a new inode its parent's default entries, if there are any, within `unmasked_mode`: the umask does not apply.
void InheritAcl(const Inode& parent, uint16_t unmasked_mode, Inode& child);

}  // namespace sengi::namenode
