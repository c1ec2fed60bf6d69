#include "web/router.h"

#include <algorithm>

#include "client/admin.h"
#include "web/monitoring/reports.h"
#include "web/page_files.h"
#include "web/webhdfs/operation.h"
#include "web/webhdfs/webhdfs.h"

namespace sengi::web {
namespace {

constexpr size_t kMostMissingFiles = 100;
// The page, also under the names of Apache's, which tutorials link to.
constexpr std::string_view kPagePaths[] = {"/", "/dfshealth.html", "/explorer.html"};

std::optional<Response> PageResponse(std::string_view path) {
  const std::string_view name = std::ranges::count(kPagePaths, path) > 0 ? "index.html" : path.substr(1);
  const auto file = std::ranges::find(PageFiles(), name, &PageFile::name);
  if (file == PageFiles().end()) return std::nullopt;
  return Response{.content_type = name.ends_with(".html")  ? "text/html; charset=utf-8"
                                  : name.ends_with(".css") ? "text/css"
                                  : name.ends_with(".js")  ? "text/javascript"
                                                           : "image/svg+xml",
                  .body = std::string(file->contents)};
}

Response NotFound(const Monitor& monitor) {
  return TextResponse(HttpStatus::kNotFound,
                      monitor.role() == Role::kNameNode
                          ? "There is no such page. This NameNode has /, /webhdfs/v1, /ready, /metrics and /jmx"
                          : "There is no such page. This DataNode has /webhdfs/v1, /ready, /metrics and /jmx");
}

}  // namespace

Response Router::Handle(const Request& request) {
  if (!request.path.starts_with('/')) return TextResponse(HttpStatus::kBadRequest, "A request's target must be a path");
  if (const Result<> known = guard_.CheckHost(request); !known) return ErrorResponse(known.error());
  const bool is_namenode = monitor_->role() == Role::kNameNode;
  // Any site may link to the page, which is the same for all and holds nothing of the cluster.
  if (is_namenode && request.method == "GET") {
    if (std::optional<Response> page = PageResponse(request.path)) return std::move(*page);
  }
  if (const Result<> own = SiteGuard::CheckOrigin(request); !own) return ErrorResponse(own.error());
  if (client::IsWithin(request.path, kWebHdfsPrefix)) return ServeWebHdfs(request, *users_, is_namenode);
  if (request.method != "GET") return NotFound(*monitor_);
  Result<Response> response =
      is_namenode && request.path == "/missing-files" ? ServeMissingFiles(request) : ServeReport(request);
  return response ? std::move(response).value() : ErrorResponse(response.error());
}

Result<Response> Router::ServeReport(const Request& request) {
  const std::string& path = request.path;
  const bool is_namenode = monitor_->role() == Role::kNameNode;
  const bool is_metrics = path == "/metrics" || path == "/prom";
  if (!is_metrics && path != "/ready" && path != "/jmx" &&
      !(is_namenode && (path == "/overview" || path == "/isActive"))) {
    return NotFound(*monitor_);
  }
  const Result<server::Status> current = monitor_->Current();
  if (!current) return TextResponse(HttpStatus::kUnavailable, current.error().Message());
  const server::Status& status = current.value();
  if (is_metrics) return PrometheusReport(*monitor_, status);
  if (path == "/overview") return OverviewReport(*monitor_, status);
  if (path == "/isActive") return Response{.content_type = kTextType, .body = "I am Active!"};
  if (path == "/ready") {
    return status.obstacle.empty() ? TextResponse(HttpStatus::kOk, "ready")
                                   : TextResponse(HttpStatus::kUnavailable, status.obstacle);
  }
  BOOST_OUTCOME_TRY(const Parameters parameters, Parameters::Parse(request.method, request.query));
  return JmxReport(*monitor_, status, parameters.Text(parameters.Text("get").empty() ? "qry" : "get"));
}

// Asked as the caller, so the NameNode shows the names only to a superuser.
Result<Response> Router::ServeMissingFiles(const Request& request) {
  BOOST_OUTCOME_TRY(const Parameters parameters, Parameters::Parse(request.method, request.query));
  BOOST_OUTCOME_TRY(const auto file_system, users_->FileSystemFor(*request.peer, parameters));
  BOOST_OUTCOME_TRY(client::Admin* const admin, file_system->Administer());
  BOOST_OUTCOME_TRY(std::vector<std::string> files, admin->CorruptFiles("/"));
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  const size_t count = files.size();
  files.resize(std::min(count, kMostMissingFiles));
  return JsonResponse(Json::Object({{"count", count}, {"files", Json::Array(files)}}));
}

}  // namespace sengi::web
