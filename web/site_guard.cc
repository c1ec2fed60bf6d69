#include "web/site_guard.h"

#include <unistd.h>

#include <climits>

#include "base/address.h"
#include "base/text.h"
#include "server/ip_endpoint.h"

namespace sengi::web {
namespace {

constexpr std::string_view kAllowedHostsKey = "sengi.web.allowed.hosts";
constexpr std::string_view kKeysWithOwnNames[] = {"dfs.namenode.http-address", "dfs.namenode.https-address",
                                                  "dfs.datanode.http.address", "dfs.datanode.https.address",
                                                  "dfs.datanode.hostname"};
// The header goes into redirects, so it may hold nothing that would change their meaning.
constexpr std::string_view kHostCharacters = "abcdefghijklmnopqrstuvwxyz0123456789.-_:[]";

}  // namespace

SiteGuard::SiteGuard(const Config& config) : names_{"localhost"} {
  const auto allow = [this](const Result<HostPort>& address) {
    if (address) names_.insert(AsciiLower(address.value().host));
  };
  char own_name[HOST_NAME_MAX + 1] = {};
  if (::gethostname(own_name, HOST_NAME_MAX) == 0) allow(HostPort{own_name});
  allow(NameNodeAddress(config));
  for (const std::string_view key : kKeysWithOwnNames) allow(HostPort::Parse(config.Find(key).value_or(""), 0));
  for (const std::string& name : config.List(kAllowedHostsKey)) allow(HostPort::Parse(name, 0));
}

Result<> SiteGuard::CheckHost(const Request& request) const {
  const std::string host = AsciiLower(request.host);
  const Result<HostPort> address = HostPort::Parse(host, 0);
  if (address && host.find_first_not_of(kHostCharacters) == std::string::npos &&
      (names_.contains(address.value().host) || server::IpEndpoint::ParseNumeric(address.value().host))) {
    return Ok();
  }
  return Fail(Errc::kAccessDenied, "This server is not known as '{}'. Use its address, or add the name to {}",
              request.host, kAllowedHostsKey);
}

Result<> SiteGuard::CheckOrigin(const Request& request) {
  const auto is_own = [&](std::string_view url) {
    const size_t scheme_end = url.find("://");
    if (scheme_end == std::string_view::npos) return false;
    // The scheme may differ, behind a proxy that ends TLS.
    url.remove_prefix(scheme_end + 3);
    return AsciiLower(url.substr(0, url.find('/'))) == AsciiLower(request.host);
  };
  // Browsers send Sec-Fetch-Site only to loopback and over TLS, and Origin only with what scripts and forms send.
  if ((request.fetch_site.empty() || request.fetch_site == "none" || request.fetch_site == "same-origin") &&
      (request.origin.empty() || is_own(request.origin)) && (request.referer.empty() || is_own(request.referer))) {
    return Ok();
  }
  return Error{Errc::kAccessDenied, "A page from another site may not use this cluster"};
}

}  // namespace sengi::web
