#include "namenode/rules/new_inodes.h"

#include "namenode/rules/acl.h"
#include "namenode/rules/permissions.h"

namespace sengi::namenode {
namespace {

constexpr std::string_view kHomes = "user";
constexpr uint16_t kOwnerWriteExecute = 0300;
constexpr uint16_t kHomesMode = 0755;

bool MakesOwnHome(const Txn& txn, const Place& place) {
  return place.depth < 2 && place.names.size() >= 2 && place.names[0] == kHomes &&
         place.names[1] == txn.caller.user.name();
}

Inode ChildOf(Txn& txn, const Inode& parent, std::string_view name, InodeKind kind, NewMode mode) {
  Inode child{.id = txn.Next(History::Counter::kInode),
              .parent_id = parent.id,
              .name = std::string(name),
              .owner = txn.caller.user,
              .group = parent.group,
              .modified_millis = txn.NowMillis(),
              .accessed_millis = kind == InodeKind::kDirectory ? 0 : txn.NowMillis(),
              .mode = mode.masked,
              .kind = kind};
  if (parent.stored_extras && !child.IsSymlink()) InheritAcl(parent, mode.unmasked.value_or(mode.masked), child);
  return child;
}

}  // namespace

Result<> RequireCreatable(const Txn& txn, const Place& place) {
  return MakesOwnHome(txn, place) ? Ok() : Require(txn.caller, place.Ancestor(), kWrite);
}

Result<> RequireParent(const Place& place) {
  if (place.Parent() != nullptr || place.names.empty()) return Ok();
  return Fail(Errc::kNotFound, "Parent directory doesn't exist: {}", place.Prefix(place.names.size() - 1));
}

Result<> CheckNewEntry(const Txn& txn, const Place& place, size_t name_index, const Node* parent) {
  const Settings& settings = txn.state.settings;
  const std::string_view name = place.names[name_index];
  if (name == ".snapshot" || (name == ".reserved" && name_index == 0)) {
    return Fail(Errc::kInvalidArgument, "\"{}\" is a reserved name.", name);
  }
  if (settings.max_name_bytes > 0 && std::ssize(name) > settings.max_name_bytes) {
    return Fail(Errc::kNameTooLong,
                "The maximum path component name limit of {} in directory {} is exceeded: limit={} length={}", name,
                place.Prefix(name_index), settings.max_name_bytes, name.size());
  }
  if (parent != nullptr && std::cmp_greater_equal(parent->directory->child_count, settings.max_directory_entries)) {
    return Fail(Errc::kTooManyEntries, "The directory item limit of {} is exceeded: limit={} items={}", PathOf(*parent),
                settings.max_directory_entries, parent->directory->child_count);
  }
  return Ok();
}

Result<Inode> NewInode(Txn& txn, const Place& place, InodeKind kind, NewMode mode,
                       std::optional<NewMode> ancestor_mode) {
  const size_t last = place.names.size() - 1;
  const Node* ancestor = place.Ancestor();
  const Inode* parent = &ancestor->inode;
  if (MakesOwnHome(txn, place) && last == 1 && kind != InodeKind::kDirectory) {
    BOOST_OUTCOME_TRY(Require(txn.caller, ancestor, kWrite));
  }
  NewMode inner = ancestor_mode.value_or(NewMode{parent->mode});
  inner.masked = (inner.masked & ~kStickyBit) | kOwnerWriteExecute;

  Inode made;
  for (size_t i = place.depth; i < last; ++i) {
    BOOST_OUTCOME_TRY(CheckNewEntry(txn, place, i, i == place.depth ? ancestor : nullptr));
    made = ChildOf(txn, *parent, place.names[i], InodeKind::kDirectory, inner);
    if (i == 0 && MakesOwnHome(txn, place)) {
      // The directory of all homes must not fall to whoever comes first, nor take the mode of their trash.
      made.owner = ancestor->inode.owner;
      made.mode = kHomesMode;
    }
    txn.Put(made);
    parent = &made;
  }
  BOOST_OUTCOME_TRY(CheckNewEntry(txn, place, last, place.depth == last ? ancestor : nullptr));
  return ChildOf(txn, *parent, place.names[last], kind, mode);
}

}  // namespace sengi::namenode
