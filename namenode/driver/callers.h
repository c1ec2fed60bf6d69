#pragma once

#include <absl/container/node_hash_map.h>

#include <string>
#include <vector>

#include "namenode/settings.h"
#include "namenode/tree/loads.h"
#include "namenode/uptime.h"

namespace sengi::namenode {

struct Caller {
  Principal user;
  std::vector<Principal> groups;
  bool is_superuser = false;  // True for all when permissions are switched off.

  [[nodiscard]] bool IsIn(const Principal& group) const { return std::ranges::find(groups, group) != groups.end(); }
};

// Users' groups, which the host may have to ask a directory service for, kept for five minutes.
class Callers {
 public:
  Callers(const Settings& settings, const Uptime& uptime);

  // Valid until the next call of Expire. Null if the groups must be loaded first.
  [[nodiscard]] const Caller* Find(const std::string& user) const;
  Load LoadGroups(std::string user);
  void Expire();

  // Who the NameNode's own work runs as.
  [[nodiscard]] const Caller& self() const { return self_; }

 private:
  struct Entry {
    Caller caller;
    Duration loaded_at{};
  };

  const Settings& settings_;
  const Uptime& uptime_;
  Caller self_;
  absl::node_hash_map<std::string, Entry> entries_;
};

}  // namespace sengi::namenode
