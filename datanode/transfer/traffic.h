#pragma once

#include <atomic>
#include <cstdint>

namespace sengi::datanode {

// What this process has moved since it started. For any thread.
struct TrafficCounts {
  std::atomic<uint64_t> read_bytes = 0;
  std::atomic<uint64_t> written_bytes = 0;
  std::atomic<uint64_t> block_reads = 0;
  std::atomic<uint64_t> block_writes = 0;
  std::atomic<uint64_t> failures = 0;
};

inline TrafficCounts& Traffic() {
  static TrafficCounts counts;
  return counts;
}

}  // namespace sengi::datanode
