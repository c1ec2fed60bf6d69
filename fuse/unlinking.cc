#include "fuse/unlinking.h"

#include <algorithm>
#include <cerrno>
#include <functional>

namespace sengi::fuse {
namespace {

constexpr uint64_t kMostPreservedBytes = 16 << 20;

// The kernel looks a name up before it changes it, so only another client can have made it unknown.
Answer<NodePtr> NodeAt(Mount& mount, const Entry& entry) {
  if (NodePtr node = mount.tree.Child(*entry.directory, entry.name)) return node;
  return Failure(ESTALE);
}

// Marks the entry's inode as removed, if the kernel knows one.
void NoteRemoval(Mount& mount, const Entry& entry) {
  if (const NodePtr node = mount.tree.Child(*entry.directory, entry.name)) mount.tree.Remove(*node);
  entry.directory->attributes.Invalidate();
}

Answer<> Delete(Mount& mount, client::FileSystem& client, const Entry& entry) {
  const auto names = mount.tree.UseNames();
  BOOST_OUTCOME_TRY(const std::string path, mount.tree.PathOfChild(*entry.directory, entry.name));
  BOOST_OUTCOME_TRY(const bool existed, client.Delete(path, false));
  if (!existed) return Failure(ESTALE);
  NoteRemoval(mount, entry);
  return Done();
}

Answer<> Move(Mount& mount, client::FileSystem& client, const Entry& from, const Entry& to, bool may_overwrite) {
  const auto names = mount.tree.ChangeNames();
  BOOST_OUTCOME_TRY(const NodePtr node, NodeAt(mount, from));
  BOOST_OUTCOME_TRY(const std::string from_path, mount.tree.PathOfChild(*from.directory, from.name));
  BOOST_OUTCOME_TRY(const std::string to_path, mount.tree.PathOfChild(*to.directory, to.name));
  BOOST_OUTCOME_TRY(client.Rename(from_path, to_path, {.overwrite = may_overwrite}));
  if (may_overwrite) NoteRemoval(mount, to);
  mount.tree.Move(*node, to.directory, to.name);
  from.directory->attributes.Invalidate();
  to.directory->attributes.Invalidate();
  return Done();
}

// Hidden files move up, since to the user the directory is empty.
Answer<> Vacate(Mount& mount, client::FileSystem& client, const NodePtr& directory) {
  for (const NodePtr& hidden : mount.tree.HiddenChildren(*directory)) {
    const std::string name(client::NameOf(mount.tree.PathOf(*hidden)));
    const Answer<> moved = Move(mount, client, {directory, name}, {mount.tree.ParentOf(*directory), name}, false);
    if (!moved && !hidden->is_gone) return moved;
  }
  return Done();
}

// `remove` deletes or overwrites the entry. `then` is what remains to do if the entry has been hidden instead.
Answer<> Displace(Mount& mount, client::FileSystem& client, const Entry& entry, const std::function<Answer<>()>& remove,
                  const std::function<Answer<>()>& then) {
  const NodePtr node = mount.tree.Child(*entry.directory, entry.name);
  if (!node) return remove();
  if (node->IsDirectory()) {
    BOOST_OUTCOME_TRY(Vacate(mount, client, node));
    return remove();
  }
  Contents contents(mount, *node, client);
  if (contents.state().handles == 0) return remove();
  auto preserved = contents.Preserve(std::min(kMostPreservedBytes, mount.options.copy_limit_bytes));
  if (preserved) {
    BOOST_OUTCOME_TRY(remove());
    contents.Orphan(std::move(preserved).value());
    return Done();
  }
  if (preserved.error().is_outage) return preserved.error();

  const Entry hidden{entry.directory, mount.tree.TakeHiddenName()};
  Answer<> outcome = Move(mount, client, entry, hidden, false);
  if (outcome) {
    outcome = then();
    if (!outcome) std::ignore = Move(mount, client, hidden, entry, false);
  }
  if (!outcome) mount.tree.GiveUpHiddenName(hidden.name);
  return outcome;
}

}  // namespace

Answer<> Unlink(Mount& mount, client::FileSystem& client, const Entry& entry) {
  return Displace(mount, client, entry, [&] { return Delete(mount, client, entry); }, Done);
}

Answer<> Rename(Mount& mount, client::FileSystem& client, const Entry& from, const Entry& to, bool may_overwrite) {
  const auto move = [&] { return Move(mount, client, from, to, may_overwrite); };
  return may_overwrite ? Displace(mount, client, to, move, move) : move();
}

void FinishLastUse(Mount& mount, Node& node, Contents& contents, client::FileSystem& client) {
  if (mount.tree.IsHidden(node)) {
    const auto deleted = mount.At(node, [&](const std::string& path) { return client.Delete(path, false); });
    if (!deleted) Log(fmt::format("Cannot delete {}: {}", mount.tree.PathOf(node), deleted.error().detail));
    mount.tree.Remove(node);
    contents.Orphan(std::nullopt);
  }
  std::ignore = contents.Commit();
  contents.state().copy.reset();
  contents.TidyUp();
}

}  // namespace sengi::fuse
