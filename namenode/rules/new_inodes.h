#pragma once

#include <optional>

#include "namenode/rules/paths.h"
#include "wire/proto/file_status.pb.h"

namespace sengi::namenode {

inline uint16_t ModeOf(const wire::FsPermissionProto& permission) { return permission.perm() & 01777; }

// The mode that a call asks for, after the client's umask and before it.
struct NewMode {
  uint16_t masked = 0;
  std::optional<uint16_t> unmasked;

  template <class Request>
  static NewMode Of(const Request& request) {
    return {ModeOf(request.masked()),
            request.has_unmasked() ? std::optional(ModeOf(request.unmasked())) : std::nullopt};
  }
};

// Write access to the deepest ancestor, which users do not need to make their own home.
Result<> RequireCreatable(const Txn& txn, const Place& place);
// For a call that does not make missing ancestors.
Result<> RequireParent(const Place& place);

// The limits on a name, and on the entries of the directory that gains it. `parent` is null if that needs no check.
Result<> CheckNewEntry(const Txn& txn, const Place& place, size_t name_index, const Node* parent);

// Stages the missing ancestors, and returns the target for the caller to finish and stage. Without `ancestor_mode` they
// take that of the deepest one that exists.
Result<Inode> NewInode(Txn& txn, const Place& place, InodeKind kind, NewMode mode,
                       std::optional<NewMode> ancestor_mode = std::nullopt);

}  // namespace sengi::namenode
