#pragma once

#include <chrono>
#include <cstdint>

#include "base/checksum.h"
#include "base/config.h"
#include "base/result.h"

namespace sengi::client {

// What the configuration says to a client of a cluster.
struct Settings {
  uint16_t umask = 0;
  uint16_t replication = 0;
  uint64_t block_bytes = 0;
  uint32_t packet_bytes = 0;  // A whole number of chunks.
  ChunkChecksums checksums;
  bool combines_crcs = false;  // The form of file checksums.
  bool dials_host_names = false;
  bool replaces_datanodes = false;
  std::chrono::milliseconds connect_timeout{};
  std::chrono::milliseconds call_timeout{};
  std::chrono::milliseconds socket_timeout{};  // Of a DataNode.
  // How long work that has begun waits for a NameNode, or for the last DataNode of a pipeline, to come back.
  std::chrono::milliseconds retry_timeout{};
  // How long a read looks for a replica after all have failed.
  std::chrono::milliseconds read_retry_timeout{};

  static Result<Settings> From(const Config& config);
};

}  // namespace sengi::client
