#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What a daemon tells its monitoring about itself, at one moment.
namespace sengi::server {

struct Metric {
  std::string_view name;  // Without the daemon's prefix. It ends in "_total" if it only ever rises.
  std::string_view help;
  uint64_t value = 0;
  std::string_view method{};  // For a count of calls. Those of one name are adjacent.
};

struct DataNodeStatus {
  std::string host;
  std::string ip;
  uint16_t transfer_port = 0;
  uint16_t http_port = 0;
  std::string rack;
  std::string_view service;  // In Apache's words, such as "In Service".
  bool is_live = false;
  bool is_stale = false;
  int64_t seconds_since_contact = 0;
  uint64_t capacity_bytes = 0;
  uint64_t used_bytes = 0;
  uint64_t remaining_bytes = 0;
  uint64_t blocks = 0;
  uint32_t failed_folders = 0;
  uint64_t read_bytes = 0;  // These two since it started.
  uint64_t written_bytes = 0;
};

struct Status {
  std::string obstacle;  // Why it cannot serve reads and writes; empty if it can.
  std::vector<Metric> metrics;

  // A NameNode's.
  std::string safe_mode;  // Empty if that is off.
  std::string cluster_id;
  std::string block_pool_id;
  std::vector<DataNodeStatus> datanodes;

  // Of all metrics with that name.
  [[nodiscard]] uint64_t Sum(std::string_view name) const {
    uint64_t sum = 0;
    for (const Metric& metric : metrics) sum += metric.name == name ? metric.value : 0;
    return sum;
  }
};

}  // namespace sengi::server
