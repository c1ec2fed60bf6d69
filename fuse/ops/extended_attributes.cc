#include <sys/xattr.h>

#include <algorithm>
#include <cerrno>

#include "fuse/ops/call.h"

namespace sengi::fuse {
namespace {

// The kernel and `ls` keep asking for security labels and POSIX ACLs, which must not cost a call to the cluster.
bool CanHold(const Node& node, std::string_view name = "user.") {
  return node.type != client::FileType::kSymlink && !node.is_gone &&
         (name.starts_with("user.") || name.starts_with("trusted."));
}

Answer<> ReplyValue(const Call& call, std::string_view value, size_t room) {
  if (room == 0) {
    fuse_reply_xattr(call.request, value.size());
  } else if (room >= value.size()) {
    fuse_reply_buf(call.request, value.data(), value.size());
  } else {
    return Failure(ERANGE);
  }
  return Done();
}

Answer<std::vector<client::Xattr>> All(const Call& call) {
  if (!CanHold(*call.node)) return std::vector<client::Xattr>();
  return call.mount.At(*call.node, [&](const std::string& path) { return call.client.GetXattrs(path); });
}

Answer<> Get(const Call& call, const char* name, size_t room) {
  if (!CanHold(*call.node, name)) return Failure(ENODATA);
  BOOST_OUTCOME_TRY(const std::vector<client::Xattr> all, All(call));
  const auto found = std::ranges::find(all, name, &client::Xattr::name);
  if (found == all.end()) return Failure(ENODATA);
  return ReplyValue(call, found->value.value_or(""), room);
}

Answer<> List(const Call& call, size_t room) {
  BOOST_OUTCOME_TRY(const std::vector<client::Xattr> all, All(call));
  std::string names;
  for (const client::Xattr& xattr : all) names.append(xattr.name).push_back('\0');
  return ReplyValue(call, names, room);
}

Answer<> Change(const Call& call, const std::function<Result<>(const std::string&)>& change) {
  // As for any other attribute, a replacement of the file must not be under way.
  const std::scoped_lock lock(call.node->mutex);
  const Answer<> changed = call.mount.At(*call.node, change);
  if (changed) return call.ReplyDone();
  constexpr std::pair<std::string_view, int> kMeanings[] = {
      {"The REPLACE flag must be", EEXIST}, {"The CREATE flag must be", ENODATA}, {"No matching attributes", ENODATA},
      {"XAttr is too big", E2BIG},          {"would exceed limit", ENOSPC},
  };
  for (const auto& [words, number] : kMeanings) {
    if (changed.error().detail.find(words) != std::string::npos) return Failure(number);
  }
  return changed;
}

Answer<> Set(const Call& call, const char* name, const char* value, size_t size, int flags) {
  if (!CanHold(*call.node, name)) return Failure(ENOTSUP);
  using client::XattrMode;
  const XattrMode mode = flags == XATTR_CREATE    ? XattrMode::kCreate
                         : flags == XATTR_REPLACE ? XattrMode::kReplace
                                                  : XattrMode::kCreateOrReplace;
  return Change(call, [&](const std::string& path) {
    return call.client.SetXattr(path, {name, std::string(value, size)}, mode);
  });
}

Answer<> Remove(const Call& call, const char* name) {
  if (!CanHold(*call.node, name)) return Failure(ENODATA);
  return Change(call, [&](const std::string& path) { return call.client.RemoveXattr(path, name); });
}

}  // namespace

void AddExtendedAttributeOperations(fuse_lowlevel_ops& table) {
  table.getxattr = Serve<Get>;
  table.listxattr = Serve<List>;
  table.setxattr = Serve<Set>;
  table.removexattr = Serve<Remove>;
}

}  // namespace sengi::fuse
