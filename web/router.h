#pragma once

#include <memory>

#include "web/http/message.h"
#include "web/monitoring/monitor.h"
#include "web/site_guard.h"
#include "web/webhdfs/users.h"

namespace sengi::web {

// Checks where each request comes from, and hands it to what serves its path. For any thread.
class Router {
 public:
  Router(std::unique_ptr<Users> users, std::shared_ptr<Monitor> monitor)
      : users_(std::move(users)), guard_(users_->config()), monitor_(std::move(monitor)) {}

  Response Handle(const Request& request);

 private:
  Result<Response> ServeReport(const Request& request);
  Result<Response> ServeMissingFiles(const Request& request);

  const std::unique_ptr<Users> users_;
  const SiteGuard guard_;
  const std::shared_ptr<Monitor> monitor_;
};

}  // namespace sengi::web
