#include "client/nameservice.h"

#include <string>

namespace sengi::client {
namespace {

std::vector<std::string> AddressKeysOf(const Config& config, std::string_view nameservice) {
  const std::string stem = fmt::format("dfs.namenode.rpc-address.{}", nameservice);
  const std::string members = fmt::format("dfs.ha.namenodes.{}", nameservice);
  std::vector<std::string> keys;
  if (config.IsSet(members)) {
    for (const std::string& member : config.List(members)) keys.push_back(fmt::format("{}.{}", stem, member));
  }
  if (keys.empty() && config.IsSet(stem)) keys.push_back(stem);
  return keys;
}

}  // namespace

Result<std::vector<HostPort>> NameNodesOf(const Config& config, std::string_view authority) {
  std::vector<HostPort> addresses;
  for (const std::string& key : AddressKeysOf(config, authority)) {
    if (!config.IsSet(key)) return Fail(Errc::kIllegalArgument, "The nameservice {} needs the key {}", authority, key);
    BOOST_OUTCOME_TRY(HostPort address, ConfiguredAddress(config, key, kDefaultNameNodePort));
    addresses.push_back(std::move(address));
  }
  if (addresses.empty()) {
    BOOST_OUTCOME_TRY(HostPort address, HostPort::Parse(authority, kDefaultNameNodePort));
    addresses.push_back(std::move(address));
  }
  return addresses;
}

}  // namespace sengi::client
