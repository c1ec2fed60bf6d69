#include "server/trusted_networks.h"

#include <algorithm>

#include "base/text.h"

namespace sengi::server {

Result<TrustedNetworks> TrustedNetworks::FromConfig(const Config& config) {
  constexpr unsigned kAllBits = 128;
  TrustedNetworks trusted;
  for (const std::string& text : config.List(kTrustedNetworksKey)) {
    const size_t slash = text.find('/');
    const std::optional<IpEndpoint> base = IpEndpoint::ParseNumeric(text.substr(0, slash));
    const unsigned own_bits = text.find(':') == std::string::npos ? 32 : kAllBits;
    const std::optional<unsigned> bits =
        slash == std::string::npos ? own_bits : ParseInteger<unsigned>(std::string_view(text).substr(slash + 1));
    if (!base || !bits || *bits > own_bits) {
      return Fail(Errc::kInvalidArgument, "{}: '{}' is not a network such as 10.0.0.0/8", kTrustedNetworksKey, text);
    }
    trusted.networks_.push_back({base->address, kAllBits - own_bits + *bits});
  }
  return trusted;
}

bool TrustedNetworks::Contains(const IpEndpoint& endpoint) const {
  return std::ranges::any_of(networks_, [&](const Network& network) {
    const unsigned whole_bytes = network.prefix_bits / 8;
    const unsigned odd_bits = network.prefix_bits % 8;
    if (!std::equal(network.address.begin(), network.address.begin() + whole_bytes, endpoint.address.begin())) {
      return false;
    }
    return odd_bits == 0 || (network.address[whole_bytes] ^ endpoint.address[whole_bytes]) >> (8 - odd_bits) == 0;
  });
}

}  // namespace sengi::server
