#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "base/address.h"
#include "base/config.h"
#include "base/file.h"
#include "server/event_loop.h"
#include "server/peer.h"
#include "server/trusted_networks.h"

namespace sengi::server {

// A listening TCP socket that lets in this host and the networks in sengi.trusted.networks. For the loop's thread.
class Listener {
 public:
  struct Options {
    HostPort address;      // Port 0 is any free one. A wildcard means loopback unless some network is trusted.
    std::string_view key;  // The setting that errors tell the user to change.
    bool find_peer_uid = true;
  };
  // The socket is non-blocking and has TCP_NODELAY.
  using Acceptor = std::function<void(Descriptor socket, Peer peer)>;

  // A port in use gives Errc::kAddressInUse.
  static Result<std::unique_ptr<Listener>> Open(EventLoop& loop, const Config& config, const Options& options,
                                                Acceptor acceptor);

  // Numeric, with the real port.
  [[nodiscard]] const HostPort& address() const { return address_; }

 private:
  Listener(EventLoop& loop, Descriptor socket, TrustedNetworks trusted, bool find_peer_uid, Acceptor acceptor);
  void AcceptWaiting();
  void Admit(Descriptor socket, const IpEndpoint& remote);

  Descriptor socket_;
  HostPort address_;
  TrustedNetworks trusted_;
  bool find_peer_uid_;
  Acceptor acceptor_;
  SocketWatch watch_;
  Timer pause_;
  std::string last_refused_ip_;
};

// `wanted`, or less if that many connections on one port would leave the process short of descriptors.
size_t AffordableConnections(size_t wanted);

}  // namespace sengi::server
