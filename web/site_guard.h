#pragma once

#include <set>
#include <string>

#include "base/config.h"
#include "base/result.h"
#include "web/http/message.h"

namespace sengi::web {

// Keeps other sites' pages out. A browser reaches loopback, and calls there as the user who runs it.
class SiteGuard {
 public:
  explicit SiteGuard(const Config& config);

  // Refuses a name that this server was not given: a site can point its own at any address (DNS rebinding).
  [[nodiscard]] Result<> CheckHost(const Request& request) const;
  // Refuses what a browser sends on behalf of another origin.
  [[nodiscard]] static Result<> CheckOrigin(const Request& request);

 private:
  std::set<std::string> names_;
};

}  // namespace sengi::web
