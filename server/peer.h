#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace sengi::server {

// The other end of an accepted connection.
struct Peer {
  std::string ip;  // Numeric. An IPv4 peer is always in dotted form.
  uint16_t port = 0;
  bool is_local = false;  // On this host.
  // The owner of a local peer's socket. Nothing if the peer had closed it before it was accepted.
  std::optional<uid_t> uid;
};

// Asks the kernel who owns the other end of `socket`, which is a TCP connection within this host.
std::optional<uid_t> OwnerOfLocalPeer(int socket);

// Whether `peer` may call itself `user`. Root, the daemon's owner and callers from trusted networks may take any name;
// any other local caller only its own.
Result<> CheckClaimedName(const Peer& peer, std::string_view user);
[[nodiscard]] bool MayTakeAnyName(const Peer& peer);

}  // namespace sengi::server
