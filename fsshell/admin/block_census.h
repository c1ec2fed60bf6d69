#pragma once

#include <cstdint>

#include "fsshell/console.h"

namespace sengi::fsshell {

// What fsck counts, and its summary in Apache's lines.
struct BlockCensus {
  uint64_t datanodes = 0;
  uint64_t racks = 0;
  uint64_t default_replication = 0;

  uint64_t directories = 0;
  uint64_t symlinks = 0;
  uint64_t files = 0;
  uint64_t bytes = 0;
  uint64_t blocks = 0;
  uint64_t open_files = 0;
  uint64_t open_bytes = 0;
  uint64_t open_blocks = 0;
  uint64_t erasure_coded_files = 0;

  uint64_t damaged_files = 0;
  uint64_t missing_blocks = 0;
  uint64_t missing_bytes = 0;
  uint64_t corrupt_blocks = 0;
  uint64_t corrupt_bytes = 0;
  uint64_t replicated_blocks = 0;
  uint64_t over_replicated_blocks = 0;
  uint64_t under_replicated_blocks = 0;
  uint64_t misplaced_blocks = 0;
  uint64_t replicas = 0;
  uint64_t expected_replicas = 0;
  uint64_t missing_replicas = 0;
  uint64_t decommissioned_replicas = 0;
  uint64_t decommissioning_replicas = 0;

  [[nodiscard]] bool IsHealthy() const { return missing_blocks + corrupt_blocks == 0; }
  void Print(Console& console) const;
};

}  // namespace sengi::fsshell
