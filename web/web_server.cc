#include "web/web_server.h"

#include "base/text.h"
#include "server/ip_endpoint.h"
#include "server/log.h"
#include "web/http/http_server.h"
#include "web/router.h"

namespace sengi::web {
namespace {

constexpr std::string_view kPolicyKey = "dfs.http.policy";
constexpr std::string_view kCertificateKey = "sengi.web.tls.certificate.file";
constexpr std::string_view kPrivateKeyKey = "sengi.web.tls.key.file";

struct Port {
  std::string_view scheme;
  std::string_view key;
  uint16_t usual_number;
  std::string_view bind_host_key;
};

// By Role, plain and then secure.
constexpr Port kPorts[2][2] = {
    {{"http", "dfs.namenode.http-address", 9870, "dfs.namenode.http-bind-host"},
     {"https", "dfs.namenode.https-address", 9871, "dfs.namenode.https-bind-host"}},
    {{"http", "dfs.datanode.http.address", 9864}, {"https", "dfs.datanode.https.address", 9865}}};

Result<uint16_t> ListenOn(HttpServer& server, const Config& config, const Port& port, const TlsContext& tls) {
  BOOST_OUTCOME_TRY(HostPort address, ConfiguredAddress(config, port.key, port.usual_number));
  if (const auto host = config.Find(port.bind_host_key); host && !host->empty()) address.host = *host;
  BOOST_OUTCOME_TRY(const HostPort bound, server.Listen(address, port.key, tls));
  server::LogInfo("Serving {}://{}/", port.scheme, bound.ToString());
  return bound.port;
}

Result<TlsContext> ConfiguredTls(const Config& config) {
  if (config.Text(kCertificateKey).empty() || config.Text(kPrivateKeyKey).empty()) {
    return Fail(Errc::kInvalidArgument, "{} asks for HTTPS, so {} and {} must name PEM files", kPolicyKey,
                kCertificateKey, kPrivateKeyKey);
  }
  return LoadTlsContext(config.Text(kCertificateKey), config.Text(kPrivateKeyKey));
}

HostPort Dialable(HostPort address) {
  if (const auto ip = server::IpEndpoint::ParseNumeric(address.host); ip && ip->IsWildcard()) {
    address.host = ip->IsV4() ? "127.0.0.1" : "::1";
  }
  return address;
}

}  // namespace

WebServer::WebServer(server::EventLoop& loop, std::shared_ptr<Monitor> monitor)
    : monitor_(std::move(monitor)), sample_timer_(loop) {}

WebServer::~WebServer() { monitor_->Detach(); }

Result<std::unique_ptr<WebServer>> WebServer::Start(server::EventLoop& loop, const Config& config, Options options) {
  BOOST_OUTCOME_TRY(const auto idle_timeout, config.Duration("sengi.web.idle.timeout", std::chrono::seconds(1)));
  BOOST_OUTCOME_TRY(auto users, Users::Create(config, Dialable(std::move(options.namenode))));
  const auto monitor = std::make_shared<Monitor>(options.role, loop, std::move(options.status));
  const auto router = std::make_shared<Router>(std::move(users), monitor);
  std::unique_ptr<WebServer> server(new WebServer(loop, monitor));
  server->http_ = std::make_unique<HttpServer>(loop, config, idle_timeout,
                                               [router](const Request& request) { return router->Handle(request); });
  BOOST_OUTCOME_TRY(server->Listen(config));
  if (options.role == Role::kNameNode) server->SampleForEver();
  return server;
}

Result<> WebServer::Listen(const Config& config) {
  const std::string policy = AsciiLower(config.Text(kPolicyKey));
  if (policy != "http_only" && policy != "https_only" && policy != "http_and_https") {
    return Fail(Errc::kInvalidArgument, "{} is '{}', but must be HTTP_ONLY, HTTPS_ONLY or HTTP_AND_HTTPS", kPolicyKey,
                config.Text(kPolicyKey));
  }
  const auto& [plain, secure] = kPorts[static_cast<size_t>(monitor_->role())];
  if (policy != "https_only") {
    BOOST_OUTCOME_TRY(http_port_, ListenOn(*http_, config, plain, nullptr));
  }
  if (policy != "http_only") {
    BOOST_OUTCOME_TRY(const TlsContext tls, ConfiguredTls(config));
    BOOST_OUTCOME_TRY(ListenOn(*http_, config, secure, tls));
  }
  return Ok();
}

void WebServer::SampleForEver() {
  sample_timer_.Start(Monitor::kSampleInterval, [this] {
    monitor_->TakeSample();
    SampleForEver();
  });
}

}  // namespace sengi::web
