#include <cerrno>
#include <cstdio>
#include <span>

#include "fuse/ops/call.h"
#include "fuse/unlinking.h"

namespace sengi::fuse {
namespace {

Answer<> Lookup(const Call& call, const char* name) {
  BOOST_OUTCOME_TRY(const NodePtr child, call.FindChild(name));
  const fuse_entry_param entry = call.EntryOf(*child);
  if (fuse_reply_entry(call.request, &entry) != 0) call.mount.tree.Forget(child->number, 1);
  return Done();
}

void ForgetMany(fuse_req_t request, size_t count, fuse_forget_data* inodes) {
  Tree& tree = static_cast<Mount*>(fuse_req_userdata(request))->tree;
  for (const fuse_forget_data& inode : std::span(inodes, count)) tree.Forget(inode.ino, inode.nlookup);
  fuse_reply_none(request);
}

void Forget(fuse_req_t request, fuse_ino_t number, uint64_t references) {
  fuse_forget_data inode{number, references};
  ForgetMany(request, 1, &inode);
}

Answer<> MakeEntry(const Call& call, const char* name, const std::function<Result<>(const std::string&)>& make) {
  {
    const auto names = call.mount.tree.UseNames();
    BOOST_OUTCOME_TRY(const std::string path, call.mount.tree.PathOfChild(*call.node, name));
    BOOST_OUTCOME_TRY(make(path));
  }
  call.node->attributes.Invalidate();
  return Lookup(call, name);
}

Answer<> MakeDirectory(const Call& call, const char* name, mode_t mode) {
  return MakeEntry(call, name, [&](const std::string& path) {
    return call.client.Mkdirs(path, {.create_parents = false, .mode = StorableMode(mode), .apply_umask = false});
  });
}

Answer<> MakeNode(const Call& call, const char* name, mode_t mode, dev_t /*device*/) {
  if (!S_ISREG(mode)) return Failure(EPERM);
  return MakeEntry(call, name, [&](const std::string& path) {
    return call.client.WriteFile(path, "", {.create_parents = false, .mode = StorableMode(mode), .apply_umask = false});
  });
}

Answer<> MakeSymlink(const Call& call, const char* name, const char* target) {
  return MakeEntry(call, name, [&](const std::string& path) { return call.client.CreateSymlink(target, path); });
}

Answer<> ReadLink(const Call& call) {
  BOOST_OUTCOME_TRY(const client::FileStatus link, call.mount.Fetch(*call.node, call.client));
  fuse_reply_readlink(call.request, link.symlink_target.c_str());
  return Done();
}

// EPERM is what programs such as git take as the sign to copy or rename instead.
Answer<> MakeHardLink(const Call& /*call*/, fuse_ino_t /*directory*/, const char* /*name*/) { return Failure(EPERM); }

Answer<> RemoveEntry(const Call& call, const char* name) {
  BOOST_OUTCOME_TRY(Unlink(call.mount, call.client, {call.node, name}));
  return call.ReplyDone();
}

Answer<> RenameEntry(const Call& call, const char* name, fuse_ino_t directory, const char* new_name, unsigned flags) {
  if ((flags & ~RENAME_NOREPLACE) != 0) return Failure(EINVAL);
  const Entry to{call.mount.tree.Find(directory), new_name};
  if (!to.directory) return Failure(ESTALE);
  BOOST_OUTCOME_TRY(Rename(call.mount, call.client, {call.node, name}, to, flags == 0));
  return call.ReplyDone();
}

}  // namespace

void AddNameOperations(fuse_lowlevel_ops& table) {
  table.lookup = Serve<Lookup>;
  table.forget = Forget;
  table.forget_multi = ForgetMany;
  table.mkdir = Serve<MakeDirectory>;
  table.mknod = Serve<MakeNode>;
  table.symlink = [](fuse_req_t request, const char* target, fuse_ino_t directory, const char* name) {
    Serve<MakeSymlink>(request, directory, name, target);
  };
  table.readlink = Serve<ReadLink>;
  table.link = Serve<MakeHardLink>;
  table.unlink = Serve<RemoveEntry>;
  table.rmdir = Serve<RemoveEntry>;
  table.rename = Serve<RenameEntry>;
}

}  // namespace sengi::fuse
