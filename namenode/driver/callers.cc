#include "namenode/driver/callers.h"

#include "base/account.h"

namespace sengi::namenode {
namespace {

constexpr Duration kGroupsLife = std::chrono::minutes(5);
// Tutorials take it for granted. Only those who may take any name can be it, unless the host has such a user.
constexpr std::string_view kUsualSuperuser = "hdfs";

}  // namespace

Callers::Callers(const Settings& settings, const Uptime& uptime)
    : settings_(settings), uptime_(uptime), self_{.user = Principal(LoginName()), .is_superuser = true} {}

const Caller* Callers::Find(const std::string& user) const {
  const auto entry = entries_.find(user);
  return entry == entries_.end() ? nullptr : &entry->second.caller;
}

Load Callers::LoadGroups(std::string user) {
  return [this, user = std::move(user)]() -> Result<Install> {
    const auto fixed = settings_.fixed_groups.find(user);
    return Install([this, user, groups = fixed == settings_.fixed_groups.end() ? GroupsOf(user) : fixed->second] {
      Caller caller{.user = Principal(user), .groups = std::vector<Principal>(groups.begin(), groups.end())};
      caller.is_superuser = !settings_.checks_permissions || caller.user == self_.user || user == kUsualSuperuser ||
                            caller.IsIn(Principal(settings_.supergroup));
      entries_[user] = {std::move(caller), uptime_.Now()};
      return Ok();
    });
  };
}

void Callers::Expire() {
  absl::erase_if(entries_, [this](const auto& entry) { return uptime_.Now() - entry.second.loaded_at > kGroupsLife; });
}

}  // namespace sengi::namenode
