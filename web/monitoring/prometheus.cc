#include <unistd.h>

#include <ctime>
#include <iterator>

#include "base/file.h"
#include "base/text.h"
#include "base/version.h"
#include "web/monitoring/reports.h"

namespace sengi::web {
namespace {

void Introduce(std::string& out, std::string_view name, std::string_view help) {
  fmt::format_to(std::back_inserter(out), "# HELP {0} {1}\n# TYPE {0} {2}\n", name, help,
                 name.ends_with("_total") ? "counter" : "gauge");
}

void Report(std::string& out, std::string_view name, std::string_view help, auto value, std::string_view labels = "") {
  Introduce(out, name, help);
  fmt::format_to(std::back_inserter(out), "{}{} {}\n", name, labels, value);
}

// Under the names that Prometheus's own libraries use.
void ReportProcess(std::string& out, const Monitor& monitor) {
  Report(out, "process_start_time_seconds", "When the daemon started.", monitor.started_epoch_millis() / 1000);
  Report(out, "process_cpu_seconds_total", "Processor time used.", static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  if (const Result<std::string> sizes = ReadWholeFile("/proc/self/statm")) {
    const int64_t pages = ParseInteger<int64_t>(Split(sizes.value(), ' ').at(1)).value_or(0);
    Report(out, "process_resident_memory_bytes", "Memory in use.", pages * ::sysconf(_SC_PAGESIZE));
  }
}

}  // namespace

// No name or label here comes from a user, so none needs escaping.
Response PrometheusReport(const Monitor& monitor, const server::Status& status) {
  const std::string prefix = monitor.role() == Role::kNameNode ? "sengi_namenode_" : "sengi_datanode_";
  std::string out;
  Report(out, "sengi_build_info", "The version.", 1, fmt::format("{{version=\"{}\"}}", kVersion));
  Report(out, prefix + "ready", "1 while it can serve reads and writes.", status.obstacle.empty() ? 1 : 0);
  std::string_view previous;
  for (const server::Metric& metric : status.metrics) {
    const std::string name = prefix + std::string(metric.name);
    if (std::exchange(previous, metric.name) != metric.name) Introduce(out, name, metric.help);
    const std::string labels = metric.method.empty() ? "" : fmt::format("{{method=\"{}\"}}", metric.method);
    fmt::format_to(std::back_inserter(out), "{}{} {}\n", name, labels, metric.value);
  }
  ReportProcess(out, monitor);
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8", .body = std::move(out)};
}

}  // namespace sengi::web
