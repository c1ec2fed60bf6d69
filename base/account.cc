#include "base/account.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace sengi {
namespace {

// Calls one of libc's re-entrant look-ups. The entry's strings point into `buffer`.
template <class Entry, class Key>
std::optional<Entry> LookUp(int (*find)(Key, Entry*, char*, size_t, Entry**), Key key, std::string& buffer) {
  Entry entry{};
  Entry* found = nullptr;
  buffer.resize(1024);
  while (find(key, &entry, buffer.data(), buffer.size(), &found) == ERANGE) buffer.resize(2 * buffer.size());
  return found == nullptr ? std::nullopt : std::optional(entry);
}

}  // namespace

std::string UserNameOf(uid_t uid) {
  std::string buffer;
  const auto user = LookUp(getpwuid_r, uid, buffer);
  return user ? user->pw_name : std::to_string(uid);
}

std::string GroupNameOf(gid_t gid) {
  std::string buffer;
  const auto group = LookUp(getgrgid_r, gid, buffer);
  return group ? group->gr_name : std::to_string(gid);
}

std::optional<uid_t> UserIdOf(const std::string& user) {
  std::string buffer;
  const auto entry = LookUp(getpwnam_r, user.c_str(), buffer);
  return entry ? std::optional(entry->pw_uid) : std::nullopt;
}

std::optional<gid_t> GroupIdOf(const std::string& group) {
  std::string buffer;
  const auto entry = LookUp(getgrnam_r, group.c_str(), buffer);
  return entry ? std::optional(entry->gr_gid) : std::nullopt;
}

std::vector<std::string> GroupsOf(const std::string& user) {
  std::string buffer;
  const auto entry = LookUp(getpwnam_r, user.c_str(), buffer);
  // The comparison catches a name with a NUL in it, which libc would cut short.
  if (!entry || user != entry->pw_name) return {};
  int count = 16;
  std::vector<gid_t> ids(count);
  while (getgrouplist(user.c_str(), entry->pw_gid, ids.data(), &count) < 0) ids.resize(count);
  ids.resize(count);
  std::vector<std::string> names;
  names.reserve(ids.size());
  for (const gid_t id : ids) names.push_back(GroupNameOf(id));
  return names;
}

const std::string& LoginName() {
  static const std::string name = UserNameOf(geteuid());
  return name;
}

std::string HomeDirectory() {
  if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0') return home;
  std::string buffer;
  const auto user = LookUp(getpwuid_r, geteuid(), buffer);
  return user ? user->pw_dir : "/";
}

}  // namespace sengi
