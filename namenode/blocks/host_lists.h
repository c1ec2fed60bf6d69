#pragma once

#include <string>
#include <vector>

#include "base/config.h"
#include "namenode/blocks/datanodes.h"

namespace sengi::namenode {

// The files that dfs.hosts and dfs.hosts.exclude name: who may join, and who is to be decommissioned.
class HostLists {
 public:
  static Result<HostLists> Read(const Config& config);

  [[nodiscard]] bool Admits(const DataNode& node) const;
  void Apply(DataNodes& nodes, DataNode& node) const;

 private:
  std::vector<std::string> included_;  // Empty for everybody.
  std::vector<std::string> excluded_;
};

}  // namespace sengi::namenode
