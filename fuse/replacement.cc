#include "fuse/replacement.h"

#include <unistd.h>

#include <cerrno>

namespace sengi::fuse {
namespace {

using client::AclEntry;
using client::FileStatus;
using client::FileSystem;

// HDFS lists only the entries that the mode does not express. There the mode's middle digit is the mask.
Result<> CopyAcl(FileSystem& client, const FileStatus& from, const FileStatus& to) {
  if (!from.has_acl) return to.has_acl ? client.ChangeAcl(to.path, client::AclChange::kRemoveAll) : Ok();
  BOOST_OUTCOME_TRY(client::AclStatus acl, client.GetAcl(from.path));
  const auto digit = [&from](int shift) { return static_cast<uint8_t>(from.mode >> shift & 7); };
  acl.entries.push_back({.type = AclEntry::Type::kUser, .permissions = digit(6)});
  acl.entries.push_back({.type = AclEntry::Type::kMask, .permissions = digit(3)});
  acl.entries.push_back({.type = AclEntry::Type::kOther, .permissions = digit(0)});
  return client.ChangeAcl(to.path, client::AclChange::kSet, acl.entries);
}

Result<> CopyAttributes(FileSystem& client, const FileStatus& from, const std::string& path) {
  BOOST_OUTCOME_TRY(const FileStatus to, client.LinkStat(path));
  BOOST_OUTCOME_TRY(const auto xattrs, DespiteMode(client, from.path, [&] { return client.GetXattrs(from.path); }));
  // HDFS lists the newest first.
  for (auto xattr = xattrs.rbegin(); xattr != xattrs.rend(); ++xattr) {
    BOOST_OUTCOME_TRY(client.SetXattr(path, *xattr));
  }
  if (from.storage_policy != to.storage_policy) {
    BOOST_OUTCOME_TRY(const client::StoragePolicy policy, client.GetStoragePolicy(from.path));
    BOOST_OUTCOME_TRY(client.SetStoragePolicy(path, policy.name));
  }
  BOOST_OUTCOME_TRY(CopyAcl(client, from, to));
  BOOST_OUTCOME_TRY(client.SetPermission(path, from.mode));
  return from.owner == to.owner && from.group == to.group ? Ok() : client.SetOwner(path, from.owner, from.group);
}

Answer<std::unique_ptr<client::FileWriter>> CreateBeside(Mount& mount, Node& node, const std::string& name) {
  FileSystem& client = *node.state.editor;
  BOOST_OUTCOME_TRY(const FileStatus original, mount.Fetch(node, client));
  return mount.At(*mount.tree.ParentOf(node), [&](const std::string& directory) {
    // By name and not by id: after a rename whose answer was lost, the id is that of the real file.
    node.state.leftover_path = client::JoinPath(directory, name);
    return client.Create(node.state.leftover_path, {.create_parents = false,
                                                    .mode = 0600,
                                                    .apply_umask = false,
                                                    .replication = original.replication,
                                                    .block_size = original.block_size});
  });
}

Answer<> Swap(Mount& mount, Node& node, uint64_t new_file_id) {
  OpenState& state = node.state;
  FileSystem& client = *state.editor;
  const auto names = mount.tree.ChangeNames();
  const std::string path = mount.tree.PathOf(node);
  BOOST_OUTCOME_TRY(const FileStatus current, client.LinkStat(path));
  if (current.file_id != mount.tree.FileIdOf(node)) return Failure(ESTALE);
  // This fails if the lease has been taken away.
  BOOST_OUTCOME_TRY(state.writer->Sync());
  BOOST_OUTCOME_TRY(client.Rename(PathOfFileId(new_file_id), path, {.overwrite = true}));
  mount.tree.Replace(node, new_file_id);
  state.leftover_path.clear();
  return Done();
}

Answer<> UploadAndSwap(Mount& mount, Node& node, const std::string& name) {
  FileSystem& client = *node.state.editor;
  BOOST_OUTCOME_TRY(const auto upload, CreateBeside(mount, node, name));
  BOOST_OUTCOME_TRY(node.state.copy->CopyTo(*upload));
  BOOST_OUTCOME_TRY(upload->Close());
  // Fetched again, since the upload may have taken long.
  BOOST_OUTCOME_TRY(const FileStatus original, mount.Fetch(node, client));
  BOOST_OUTCOME_TRY(CopyAttributes(client, original, PathOfFileId(upload->FileId())));
  return Swap(mount, node, upload->FileId());
}

}  // namespace

Answer<> RequireReplaceable(Mount& mount, Node& node, FileSystem& client, const FileStatus& original) {
  const Answer<> allowed = mount.At(*mount.tree.ParentOf(node), [&](const std::string& path) -> Result<> {
    BOOST_OUTCOME_TRY(client.CheckAccess(path, W_OK));
    BOOST_OUTCOME_TRY(const FileStatus directory, client.Stat(path));
    if (original.owner == client.User() && original.group == directory.group) return Ok();
    // This changes nothing, and takes the same rights as giving the new file these names.
    return client.SetOwner(original.path, original.owner, original.group);
  });
  if (allowed || allowed.error().number != EACCES) return allowed;
  return Failure(EPERM, fmt::format("a random write replaces the file, but {} may not create one there for {}:{}",
                                    client.User(), original.owner, original.group));
}

Answer<> ReplaceWithCopy(Mount& mount, Node& node) {
  const std::string name = mount.tree.TakeHiddenName();
  const Answer<> replaced = UploadAndSwap(mount, node, name);
  mount.tree.GiveUpHiddenName(name);
  if (replaced || (replaced.error().number != ESTALE && replaced.error().number != ENOENT)) return replaced;
  return Failure(ESTALE, "another client has moved, replaced or taken over the file");
}

}  // namespace sengi::fuse
