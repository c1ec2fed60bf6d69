#include "datanode/cluster/advertisement.h"

#include <unistd.h>

#include <climits>

#include "server/ip_endpoint.h"

namespace sengi::datanode {
namespace {

using server::IpEndpoint;

std::string OwnHostName() {
  char name[HOST_NAME_MAX + 1] = {};
  return ::gethostname(name, HOST_NAME_MAX) == 0 ? name : "";
}

// Stock clients dial the numeric address, so behind NAT that must follow the configured name.
std::string AddressToDial(const std::string& configured_host, const IpEndpoint& bound) {
  if (IpEndpoint::ParseNumeric(configured_host)) return configured_host;
  if (!configured_host.empty() && !bound.IsLoopback()) {
    // Debian maps a host's own name to 127.0.1.1, which is of no use to another host.
    const Result<IpEndpoint> named = IpEndpoint::Resolve({configured_host});
    if (named && (!named.value().IsLoopback() || configured_host == "localhost")) return named.value().Ip();
  }
  return bound.IsWildcard() ? "" : bound.Ip();
}

}  // namespace

Result<Advertisement> Advertisement::For(const Settings& settings, const HostPort& transfer, const HostPort& ipc) {
  BOOST_OUTCOME_TRY(const IpEndpoint bound, IpEndpoint::Resolve(transfer));
  std::string host_name = settings.advertised_host;
  if (host_name.empty()) host_name = bound.IsLoopback() ? "localhost" : OwnHostName();
  return Advertisement{
      .ip_address = AddressToDial(settings.advertised_host, bound),
      .host_name = std::move(host_name),
      .transfer_port = settings.advertised_transfer_port != 0 ? settings.advertised_transfer_port : transfer.port,
      .ipc_port = settings.advertised_ipc_port != 0 ? settings.advertised_ipc_port : ipc.port,
      .rack = settings.rack};
}

}  // namespace sengi::datanode
