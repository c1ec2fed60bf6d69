#pragma once

#include <string_view>
#include <vector>

#include "base/config.h"
#include "server/ip_endpoint.h"

namespace sengi::server {

inline constexpr std::string_view kTrustedNetworksKey = "sengi.trusted.networks";

// The networks, beyond this host, whose callers are believed.
class TrustedNetworks {
 public:
  // A list such as "10.0.0.0/8, 192.168.1.7, fd00::/8".
  static Result<TrustedNetworks> FromConfig(const Config& config);

  [[nodiscard]] bool empty() const { return networks_.empty(); }
  [[nodiscard]] bool Contains(const IpEndpoint& endpoint) const;

 private:
  struct Network {
    IpEndpoint::Bytes address;
    unsigned prefix_bits;
  };
  std::vector<Network> networks_;
};

}  // namespace sengi::server
