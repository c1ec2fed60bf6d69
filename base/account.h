#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

// The host's users and groups. A look-up may ask a directory service, so callers keep the answers.
namespace sengi {

// The number as text if the id has no name.
std::string UserNameOf(uid_t uid);
std::string GroupNameOf(gid_t gid);

std::optional<uid_t> UserIdOf(const std::string& user);
std::optional<gid_t> GroupIdOf(const std::string& group);

// Empty for a name that the host does not know.
std::vector<std::string> GroupsOf(const std::string& user);

// The name of the user that runs this process.
const std::string& LoginName();

// $HOME, or the account's home if that is not set.
std::string HomeDirectory();

}  // namespace sengi
