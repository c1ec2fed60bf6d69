#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <string>
#include <vector>

#include "namenode/settings.h"
#include "namenode/store/inode.h"
#include "namenode/uptime.h"

namespace sengi::namenode {

// When each client with open files was last heard from. Which files those are is stored in their inodes.
class Leases {
 public:
  explicit Leases(const Uptime& uptime) : uptime_(uptime) {}

  void OnWriterChanged(InodeId file_id, const Writer* before, const Writer* after);
  void Renew(const std::string& client);

  [[nodiscard]] bool IsOlderThan(const std::string& client, Duration limit) const;
  [[nodiscard]] std::vector<InodeId> FilesOfLeasesOlderThan(Duration limit) const;
  [[nodiscard]] const absl::btree_set<InodeId>& open_files() const { return open_files_; }

 private:
  struct Lease {
    Duration renewed_at{};
    absl::flat_hash_set<InodeId> files;
  };

  const Uptime& uptime_;
  absl::flat_hash_map<std::string, Lease> leases_;
  absl::btree_set<InodeId> open_files_;
};

}  // namespace sengi::namenode
