#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "base/address.h"
#include "base/config.h"
#include "server/event_loop.h"
#include "server/status.h"
#include "web/monitoring/monitor.h"

namespace sengi::web {

class HttpServer;

// A daemon's web ports: WebHDFS, monitoring and, on a NameNode, the page. For the loop's thread.
// It has no thread and no connection to the cluster until somebody calls.
class WebServer {
 public:
  struct Options {
    Role role = Role::kNameNode;
    HostPort namenode;                       // Where it takes RPC.
    std::function<server::Status()> status;  // Called on the loop's thread.
  };

  // The loop and the configuration outlive the server.
  static Result<std::unique_ptr<WebServer>> Start(server::EventLoop& loop, const Config& config, Options options);
  ~WebServer();

  // 0 if it serves only HTTPS.
  [[nodiscard]] uint16_t http_port() const { return http_port_; }

 private:
  WebServer(server::EventLoop& loop, std::shared_ptr<Monitor> monitor);
  Result<> Listen(const Config& config);
  void SampleForEver();

  std::shared_ptr<Monitor> monitor_;
  std::unique_ptr<HttpServer> http_;
  server::Timer sample_timer_;
  uint16_t http_port_ = 0;
};

}  // namespace sengi::web
