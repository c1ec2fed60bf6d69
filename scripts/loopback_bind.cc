// Preloaded into YARN's daemons and containers. No setting keeps MapReduce's shuffle port or a job master's ports off
// the wildcard address, so this turns a TCP bind to that address into one to loopback.

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

namespace {

int OptionOf(int socket, int level, int name) {
  int value = 0;
  socklen_t size = sizeof value;
  getsockopt(socket, level, name, &value, &size);
  return value;
}

int SystemBind(int socket, const void* address, socklen_t size) {
  return static_cast<int>(syscall(SYS_bind, socket, address, size));
}

}  // namespace

extern "C" [[gnu::visibility("default")]] int bind(int socket, const sockaddr* address, socklen_t size) noexcept {
  if (address == nullptr || OptionOf(socket, SOL_SOCKET, SO_TYPE) != SOCK_STREAM) {
    return SystemBind(socket, address, size);
  }
  if (sockaddr_in v4; size >= sizeof v4 && address->sa_family == AF_INET) {
    std::memcpy(&v4, address, sizeof v4);
    if (v4.sin_addr.s_addr == htonl(INADDR_ANY)) v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return SystemBind(socket, &v4, sizeof v4);
  }
  if (sockaddr_in6 v6; size >= sizeof v6 && address->sa_family == AF_INET6) {
    std::memcpy(&v6, address, sizeof v6);
    if (IN6_IS_ADDR_UNSPECIFIED(&v6.sin6_addr)) {
      // Java listens for IPv4 on such sockets, and its peers dial 127.0.0.1.
      constexpr in6_addr kMappedLoopback{{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, 127, 0, 0, 1}}};
      v6.sin6_addr = OptionOf(socket, IPPROTO_IPV6, IPV6_V6ONLY) != 0 ? in6addr_loopback : kMappedLoopback;
    }
    return SystemBind(socket, &v6, sizeof v6);
  }
  return SystemBind(socket, address, size);
}
