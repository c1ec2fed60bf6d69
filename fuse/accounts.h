#pragma once

#include <sys/types.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "base/config.h"
#include "client/file_system.h"

namespace sengi::fuse {

// Translates between the host's numbers and the cluster's names, and gives each caller a client of its own. The user
// who mounts goes by the name of `own`, which $HADOOP_USER_NAME may have chosen. Safe from any thread.
class Accounts {
 public:
  Accounts(const Config& config, std::shared_ptr<client::FileSystem> own);

  [[nodiscard]] client::FileSystem& own() const { return *own_; }
  // Lives as long as this object.
  Result<client::FileSystem*> ClientOf(uid_t caller);

  // A name that the host does not know is "nobody", unless it is a number.
  uid_t UserId(const std::string& name);
  gid_t GroupId(const std::string& name);
  [[nodiscard]] std::string UserName(uid_t id) const;

 private:
  const Config& config_;
  const std::shared_ptr<client::FileSystem> own_;
  const uid_t own_id_;
  std::mutex mutex_;
  std::map<uid_t, std::shared_ptr<client::FileSystem>> clients_;
  std::map<std::string, id_t> user_ids_;
  std::map<std::string, id_t> group_ids_;
};

}  // namespace sengi::fuse
