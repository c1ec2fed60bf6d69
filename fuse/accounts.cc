#include "fuse/accounts.h"

#include <unistd.h>

#include "base/account.h"
#include "base/text.h"
#include "client/context.h"

namespace sengi::fuse {
namespace {

constexpr id_t kNobody = 65534;

id_t CachedId(std::map<std::string, id_t>& known, const std::string& name,
              std::optional<id_t> (*look_up)(const std::string&)) {
  const auto [entry, is_new] = known.try_emplace(name);
  if (is_new) entry->second = look_up(name).value_or(ParseInteger<id_t>(name).value_or(kNobody));
  return entry->second;
}

}  // namespace

Accounts::Accounts(const Config& config, std::shared_ptr<client::FileSystem> own)
    : config_(config), own_(std::move(own)), own_id_(geteuid()), user_ids_{{own_->User(), own_id_}} {}

Result<client::FileSystem*> Accounts::ClientOf(uid_t caller) {
  if (caller == own_id_) return own_.get();
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<client::FileSystem>& client = clients_[caller];
  if (!client) {
    BOOST_OUTCOME_TRY(client, client::Context(config_, UserNameOf(caller)).FileSystemOf(own_->Root()));
  }
  return client.get();
}

uid_t Accounts::UserId(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return CachedId(user_ids_, name, UserIdOf);
}

gid_t Accounts::GroupId(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return CachedId(group_ids_, name, GroupIdOf);
}

std::string Accounts::UserName(uid_t id) const { return id == own_id_ ? own_->User() : UserNameOf(id); }

}  // namespace sengi::fuse
