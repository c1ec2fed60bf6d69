#include "web/http/http_server.h"

#include "web/http/connection_pool.h"

namespace sengi::web {
namespace {

constexpr size_t kMostConnections = 8192;
constexpr std::chrono::milliseconds kSweepInterval{500};

}  // namespace

HttpServer::HttpServer(server::EventLoop& loop, const Config& config, std::chrono::milliseconds idle_timeout,
                       Handler handler)
    : loop_(loop),
      config_(config),
      pool_(std::make_shared<ConnectionPool>(
          ConnectionPool::Limits{.connections = server::AffordableConnections(kMostConnections),
                                 .idle_timeout = idle_timeout},
          std::move(handler))),
      sweep_timer_(loop) {}

HttpServer::~HttpServer() { pool_->Stop(); }

Result<HostPort> HttpServer::Listen(const HostPort& address, std::string_view key, const TlsContext& tls) {
  const auto accept = [this, tls](Descriptor socket, server::Peer peer) {
    pool_->Add(Channel(std::move(socket), tls), std::move(peer));
    if (!is_sweep_due_) SweepSoon();
  };
  BOOST_OUTCOME_TRY(auto listener, server::Listener::Open(loop_, config_, {.address = address, .key = key}, accept));
  return listeners_.emplace_back(std::move(listener))->address();
}

void HttpServer::SweepSoon() {
  is_sweep_due_ = true;
  sweep_timer_.Start(kSweepInterval, [this] {
    is_sweep_due_ = false;
    if (pool_->DropOverdue() > 0) SweepSoon();
  });
}

}  // namespace sengi::web
