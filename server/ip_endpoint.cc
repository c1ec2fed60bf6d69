#include "server/ip_endpoint.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <netdb.h>
#include <netinet/in.h>

#include <algorithm>
#include <cstring>
#include <memory>

namespace sengi::server {
namespace {

constexpr size_t kV4Offset = 12;
constexpr IpEndpoint::Bytes kAnyV4 = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, 0, 0, 0, 0};
constexpr IpEndpoint::Bytes kLoopbackV6 = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};

}  // namespace

IpEndpoint IpEndpoint::From(const sockaddr& socket_address) {
  IpEndpoint endpoint{.address = kAnyV4};
  if (socket_address.sa_family == AF_INET) {
    const auto& v4 = reinterpret_cast<const sockaddr_in&>(socket_address);
    std::memcpy(&endpoint.address[kV4Offset], &v4.sin_addr, sizeof(v4.sin_addr));
    endpoint.port = ntohs(v4.sin_port);
  } else {
    const auto& v6 = reinterpret_cast<const sockaddr_in6&>(socket_address);
    std::memcpy(endpoint.address.data(), &v6.sin6_addr, sizeof(v6.sin6_addr));
    endpoint.port = ntohs(v6.sin6_port);
  }
  return endpoint;
}

std::optional<IpEndpoint> IpEndpoint::ParseNumeric(const std::string& ip) {
  IpEndpoint endpoint{.address = kAnyV4};
  if (::inet_pton(AF_INET, ip.c_str(), &endpoint.address[kV4Offset]) == 1) return endpoint;
  if (::inet_pton(AF_INET6, ip.c_str(), endpoint.address.data()) == 1) return endpoint;
  return std::nullopt;
}

Result<IpEndpoint> IpEndpoint::Resolve(const HostPort& name) {
  std::optional<IpEndpoint> chosen = ParseNumeric(name.host == "localhost" ? "127.0.0.1" : name.host);
  if (!chosen) {
    const addrinfo hints{.ai_socktype = SOCK_STREAM};
    addrinfo* first = nullptr;
    if (const int problem = ::getaddrinfo(name.host.c_str(), nullptr, &hints, &first); problem != 0) {
      return Fail(Errc::kUnreachable, "Cannot resolve the host name '{}': {}", name.host, ::gai_strerror(problem));
    }
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner(first, ::freeaddrinfo);
    const addrinfo* entry = first;
    while (entry != nullptr && entry->ai_family != AF_INET) entry = entry->ai_next;
    if (entry == nullptr) entry = first;
    chosen = From(*entry->ai_addr);
  }
  chosen->port = name.port;
  return *chosen;
}

IpEndpoint IpEndpoint::LocalEndOf(int socket) {
  sockaddr_storage socket_address{};
  socklen_t size = sizeof(socket_address);
  Invariant(::getsockname(socket, reinterpret_cast<sockaddr*>(&socket_address), &size) == 0, "a socket has a name");
  return From(reinterpret_cast<const sockaddr&>(socket_address));
}

std::optional<IpEndpoint> IpEndpoint::RemoteEndOf(int socket) {
  sockaddr_storage socket_address{};
  socklen_t size = sizeof(socket_address);
  if (::getpeername(socket, reinterpret_cast<sockaddr*>(&socket_address), &size) != 0) return std::nullopt;
  return From(reinterpret_cast<const sockaddr&>(socket_address));
}

socklen_t IpEndpoint::CopyTo(sockaddr_storage& socket_address) const {
  socket_address = {};
  if (IsV4()) {
    auto& v4 = reinterpret_cast<sockaddr_in&>(socket_address);
    v4.sin_family = AF_INET;
    v4.sin_port = htons(port);
    std::memcpy(&v4.sin_addr, &address[kV4Offset], sizeof(v4.sin_addr));
    return sizeof(v4);
  }
  auto& v6 = reinterpret_cast<sockaddr_in6&>(socket_address);
  v6.sin6_family = AF_INET6;
  v6.sin6_port = htons(port);
  std::memcpy(&v6.sin6_addr, address.data(), sizeof(v6.sin6_addr));
  return sizeof(v6);
}

std::string IpEndpoint::Ip() const {
  char text[INET6_ADDRSTRLEN];
  return ::inet_ntop(IsV4() ? AF_INET : AF_INET6, &address[IsV4() ? kV4Offset : 0], text, sizeof(text));
}

bool IpEndpoint::IsV4() const { return std::equal(address.begin(), address.begin() + kV4Offset, kAnyV4.begin()); }

bool IpEndpoint::IsLoopback() const { return IsV4() ? address[kV4Offset] == IN_LOOPBACKNET : address == kLoopbackV6; }

bool IpEndpoint::IsOfThisHost() const {
  ifaddrs* first = nullptr;
  if (IsLoopback() || ::getifaddrs(&first) != 0) return true;
  const std::unique_ptr<ifaddrs, decltype(&::freeifaddrs)> owner(first, ::freeifaddrs);
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    const sockaddr* own = entry->ifa_addr;
    if (own == nullptr || (own->sa_family != AF_INET && own->sa_family != AF_INET6)) continue;
    if (From(*own).address == address) return true;
  }
  return false;
}

bool IpEndpoint::IsWildcard() const { return address == kAnyV4 || address == Bytes{}; }

}  // namespace sengi::server
