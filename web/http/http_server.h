#pragma once

#include <chrono>
#include <memory>
#include <string_view>
#include <vector>

#include "base/address.h"
#include "base/config.h"
#include "server/event_loop.h"
#include "server/listener.h"
#include "web/http/channel.h"
#include "web/http/message.h"

namespace sengi::web {

class ConnectionPool;

// Accepts on the loop's thread, which it is for, and serves on threads of its own.
class HttpServer {
 public:
  // The loop and the configuration outlive the server. The handler may run a little longer than the server lives, so it
  // owns what it uses.
  HttpServer(server::EventLoop& loop, const Config& config, std::chrono::milliseconds idle_timeout, Handler handler);
  ~HttpServer();

  // `key` is the setting that errors name; `tls` may be null. Returns the numeric address with the real port.
  Result<HostPort> Listen(const HostPort& address, std::string_view key, const TlsContext& tls);

 private:
  void SweepSoon();

  server::EventLoop& loop_;
  const Config& config_;
  std::shared_ptr<ConnectionPool> pool_;
  std::vector<std::unique_ptr<server::Listener>> listeners_;
  server::Timer sweep_timer_;
  bool is_sweep_due_ = false;
};

}  // namespace sengi::web
