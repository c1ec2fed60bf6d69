#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/config.h"
#include "base/result.h"

namespace sengi {

inline constexpr uint16_t kDefaultNameNodePort = 8020;

struct HostPort {
  std::string host;
  uint16_t port = 0;

  // "host", "host:port" or "[v6]:port".
  static Result<HostPort> Parse(std::string_view text, uint16_t default_port);
  [[nodiscard]] std::string ToString() const;

  auto operator<=>(const HostPort&) const = default;
};

// The address in a key such as dfs.datanode.address. The error names the key.
Result<HostPort> ConfiguredAddress(const Config& config, std::string_view key, uint16_t default_port);

// The key that says where this configuration's NameNode takes calls: dfs.namenode.rpc-address, or else fs.defaultFS.
std::string_view NameNodeAddressKey(const Config& config);
Result<HostPort> NameNodeAddress(const Config& config);

}  // namespace sengi
