#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/checksum.h"
#include "base/config.h"

namespace sengi::namenode {

using Duration = std::chrono::milliseconds;

// The configuration keys that the NameNode honours, checked once at its start.
struct Settings {
  static Result<Settings> FromConfig(const Config& config);

  // What getServerDefaults tells clients.
  int64_t block_size = 0;
  int64_t replication = 0;
  int64_t packet_bytes = 0;
  int64_t file_buffer_bytes = 0;
  ChunkChecksums checksums;

  bool checks_permissions = true;
  std::string supergroup;
  std::map<std::string, std::vector<std::string>> fixed_groups;  // By user, in place of the host's.

  int64_t min_block_size = 0;
  int64_t max_replication = 0;
  int64_t max_blocks_per_file = 0;
  int64_t max_name_bytes = 0;
  int64_t max_directory_entries = 0;
  int64_t max_attributes = 0;
  int64_t max_attribute_bytes = 0;
  int64_t listing_limit = 0;
  int64_t cached_inodes = 0;
  int64_t rows_per_fold = 0;

  Duration access_time_precision{};
  Duration trash_life{};
  Duration trash_checkpoint_interval{};
  Duration heartbeat_interval{};
  Duration stale_after{};
  Duration dead_after{};
  Duration lease_soft_limit{};
  Duration lease_hard_limit{};
  Duration hold_limit{};
  Duration backup_interval{};
  Duration disk_check_interval{};
  std::optional<int64_t> reserved_bytes;
};

}  // namespace sengi::namenode
