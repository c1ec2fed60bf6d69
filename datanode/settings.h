#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/address.h"
#include "base/config.h"

namespace sengi::datanode {

inline constexpr std::string_view kTransferAddressKey = "dfs.datanode.address";
inline constexpr std::string_view kIpcAddressKey = "dfs.datanode.ipc.address";

struct TransferSettings {
  size_t most_transfers = 4096;
  // For a request, and for another DataNode's answer.
  std::chrono::milliseconds answer_timeout = std::chrono::minutes(1);
  // For a reader that takes no byte or a writer that sends none. libhdfs3's writers send no heartbeats.
  std::chrono::milliseconds stall_timeout = std::chrono::minutes(8);
  bool dials_host_names = false;
};

struct ScannerSettings {
  std::optional<std::chrono::milliseconds> period;  // Nothing if only suspects are checked.
  uint64_t bytes_per_second = 0;
};

// The configuration's keys for a DataNode, checked.
struct Settings {
  HostPort namenode;
  HostPort transfer_address;
  HostPort ipc_address;
  std::string advertised_host;
  uint16_t advertised_transfer_port = 0;  // 0 for the real one.
  uint16_t advertised_ipc_port = 0;
  std::string rack;

  std::vector<std::filesystem::path> folders;
  uint64_t reserved_bytes = 0;
  std::chrono::milliseconds quarantine_time{};

  TransferSettings transfer;
  ScannerSettings scanner;

  static Result<Settings> From(const Config& config);
};

}  // namespace sengi::datanode
