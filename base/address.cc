#include "base/address.h"

#include "base/text.h"

namespace sengi {
namespace {

constexpr std::string_view kDefaultFsKey = "fs.defaultFS";

Result<HostPort> ParseValueOf(std::string_view key, std::string_view text, uint16_t default_port) {
  Result<HostPort> address = HostPort::Parse(text, default_port);
  if (!address) return Fail(Errc::kInvalidArgument, "{}: {}", key, address.error().Message());
  return address;
}

}  // namespace

Result<HostPort> HostPort::Parse(std::string_view text, uint16_t default_port) {
  std::string_view host = text;
  std::optional<uint16_t> port = default_port;
  if (const size_t colon = text.rfind(':'); colon != std::string_view::npos && !text.ends_with(']')) {
    host = text.substr(0, colon);
    port = ParseInteger<uint16_t>(text.substr(colon + 1));
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host.empty() || !port || host.find('/') != std::string_view::npos) {
    return Fail(Errc::kInvalidArgument, "'{}' is not a valid host:port", Printable(text));
  }
  return HostPort{std::string(host), *port};
}

std::string HostPort::ToString() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

Result<HostPort> ConfiguredAddress(const Config& config, std::string_view key, uint16_t default_port) {
  return ParseValueOf(key, config.Text(key), default_port);
}

std::string_view NameNodeAddressKey(const Config& config) {
  return config.IsSet("dfs.namenode.rpc-address") ? "dfs.namenode.rpc-address" : kDefaultFsKey;
}

Result<HostPort> NameNodeAddress(const Config& config) {
  const std::string_view key = NameNodeAddressKey(config);
  if (key != kDefaultFsKey) return ConfiguredAddress(config, key, kDefaultNameNodePort);
  constexpr std::string_view kScheme = "hdfs://";
  const std::string uri = config.Text(key);
  if (!uri.starts_with(kScheme)) {
    return Fail(Errc::kInvalidArgument, "{} is '{}', but a NameNode needs an address such as hdfs://localhost:8020",
                key, Printable(uri));
  }
  const std::string_view rest = std::string_view(uri).substr(kScheme.size());
  return ParseValueOf(key, rest.substr(0, rest.find('/')), kDefaultNameNodePort);
}

}  // namespace sengi
