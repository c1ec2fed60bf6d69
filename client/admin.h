#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace google::protobuf {
class MessageLite;
}

namespace sengi::client {

// Enumerators have the protocol's numbers.
enum class DataNodeFilter : uint8_t {
  kAll = 1,
  kLive = 2,
  kDead = 3,
  kDecommissioning = 4,
  kEnteringMaintenance = 5,
  kInMaintenance = 6,
};
enum class AdminState : uint8_t { kNormal, kDecommissioning, kDecommissioned, kEnteringMaintenance, kInMaintenance };
enum class SafeModeAction : uint8_t { kLeave = 1, kEnter = 2, kGet = 3, kForceExit = 4 };

struct DataNodeReport {
  std::string uuid;
  std::string ip;
  std::string host;
  uint16_t transfer_port = 0;
  uint16_t ipc_port = 0;
  uint16_t http_port = 0;
  std::string rack;
  AdminState admin_state = AdminState::kNormal;
  uint64_t capacity = 0;
  uint64_t dfs_used = 0;
  uint64_t non_dfs_used = 0;
  uint64_t remaining = 0;
  uint64_t block_pool_used = 0;
  uint64_t cache_capacity = 0;
  uint64_t cache_used = 0;
  uint32_t transfers = 0;  // Hadoop's "Xceivers".
  uint32_t blocks = 0;
  int64_t last_contact_time = 0;
  int64_t last_block_report_time = 0;
};

struct BlockHealth {
  uint64_t low_redundancy = 0;
  uint64_t corrupt = 0;
  uint64_t missing = 0;
  uint64_t missing_with_one_replica = 0;
  uint64_t highest_priority_low_redundancy = 0;
  uint64_t in_future = 0;
  uint64_t pending_deletion = 0;
};

struct OpenFileEntry {
  uint64_t file_id = 0;
  std::string path;
  std::string client_name;
  std::string client_machine;
};

// What operators ask of a NameNode. Safe from any thread.
class Admin {
 public:
  virtual ~Admin() = default;

  virtual Result<std::vector<DataNodeReport>> DataNodes(DataNodeFilter filter) = 0;
  virtual Result<std::vector<DataNodeReport>> SlowDataNodes() = 0;
  virtual Result<BlockHealth> ReplicatedBlockHealth() = 0;
  virtual Result<BlockHealth> ErasureCodedBlockHealth() = 0;
  // Whether safe mode is on afterwards.
  virtual Result<bool> SafeMode(SafeModeAction action) = 0;
  virtual Result<> RefreshNodes() = 0;
  virtual Result<> SaveNamespace() = 0;
  // The files at or below `path` that have a block with no good replica, once for each such block.
  virtual Result<std::vector<std::string>> CorruptFiles(std::string_view path) = 0;
  virtual Result<std::vector<OpenFileEntry>> OpenFiles(std::string_view path) = 0;

  // A call of sengi.AdminProtocol, whose messages are in wire/proto/cluster.proto. Apache answers kNoSuchProtocol.
  virtual Result<> CallSengi(std::string_view method, const google::protobuf::MessageLite& request,
                             google::protobuf::MessageLite& response) = 0;
};

}  // namespace sengi::client
