#pragma once

#include <string>
#include <vector>

#include "base/address.h"
#include "client/hdfs/datanode_pool.h"
#include "client/hdfs/namenode_link.h"
#include "client/hdfs/settings.h"
#include "client/hdfs/writer_keeper.h"

namespace sengi::client {

// One user's standing with one cluster, shared by the file system and its open files.
struct Session {
  Session(const Settings& settings, const std::vector<HostPort>& namenodes, const std::string& user);
  ~Session();

  static void FillHeader(wire::BaseHeaderProto& header, const wire::LocatedBlockProto& block);
  void FillHeader(wire::ClientOperationHeaderProto& header, const wire::LocatedBlockProto& block) const;

  const Settings settings;
  const std::string user;
  const std::string client_name;  // Holds the leases.
  NameNodeLink namenode;
  DataNodePool datanodes;
  WriterKeeper keeper;
};

}  // namespace sengi::client
