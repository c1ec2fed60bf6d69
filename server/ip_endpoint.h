#pragma once

#include <sys/socket.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "base/address.h"

namespace sengi::server {

// An IPv4 or IPv6 address and a port.
struct IpEndpoint {
  using Bytes = std::array<uint8_t, 16>;

  Bytes address{};  // IPv4 is mapped into IPv6.
  uint16_t port = 0;

  static IpEndpoint From(const sockaddr& socket_address);
  static std::optional<IpEndpoint> ParseNumeric(const std::string& ip);
  // Prefers IPv4, as Java's clients do. May wait for a name server.
  static Result<IpEndpoint> Resolve(const HostPort& name);
  static IpEndpoint LocalEndOf(int socket);
  static std::optional<IpEndpoint> RemoteEndOf(int socket);

  // Returns the size.
  socklen_t CopyTo(sockaddr_storage& socket_address) const;
  [[nodiscard]] std::string Ip() const;
  [[nodiscard]] bool IsV4() const;
  [[nodiscard]] bool IsLoopback() const;
  [[nodiscard]] bool IsWildcard() const;
  // True too if the kernel cannot say.
  [[nodiscard]] bool IsOfThisHost() const;
};

}  // namespace sengi::server
