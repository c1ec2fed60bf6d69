#include "wire/pacing.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <string_view>

namespace sengi::wire {

void AvoidPacingOnLoopback(int socket, const sockaddr& address) {
  const bool is_loopback =
      address.sa_family == AF_INET
          ? ntohl(reinterpret_cast<const sockaddr_in&>(address).sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET
          : IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6&>(address).sin6_addr);
  constexpr std::string_view kUnpaced = "reno";
  if (is_loopback) ::setsockopt(socket, IPPROTO_TCP, TCP_CONGESTION, kUnpaced.data(), kUnpaced.size());
}

}  // namespace sengi::wire
