#include "base/locations.h"

#include <fmt/format.h>

#include <cstdlib>

#include "base/account.h"

namespace sengi {
namespace {

std::filesystem::path XdgDirectory(const char* variable, std::string_view under_home) {
  const auto chosen = EnvironmentValue(variable);
  return (chosen ? std::filesystem::path(*chosen) : std::filesystem::path(HomeDirectory()) / under_home) / "sengi";
}

std::filesystem::path DaemonFile(const char* variable, std::string_view default_folder, std::string_view daemon,
                                 std::string_view identity, std::string_view extension) {
  const auto chosen = EnvironmentValue(variable);
  const std::string own = EnvironmentValue("HADOOP_IDENT_STRING").value_or(LoginName());
  return (chosen ? std::filesystem::path(*chosen) : DataDirectory() / default_folder) /
         fmt::format("hadoop-{}-{}.{}", identity.empty() ? own : identity, daemon, extension);
}

}  // namespace

std::optional<std::string> EnvironmentValue(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::filesystem::path InstallDirectory() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
}

std::filesystem::path ConfigDirectory() {
  const auto chosen = EnvironmentValue("HADOOP_CONF_DIR");
  return chosen ? std::filesystem::path(*chosen) : InstallDirectory() / "etc/hadoop";
}

std::filesystem::path DataDirectory() { return XdgDirectory("XDG_DATA_HOME", ".local/share"); }

std::filesystem::path CacheDirectory() { return XdgDirectory("XDG_CACHE_HOME", ".cache"); }

std::filesystem::path LogFile(std::string_view daemon, std::string_view identity) {
  return DaemonFile("HADOOP_LOG_DIR", "logs", daemon, identity, "log");
}

std::filesystem::path PidFile(std::string_view daemon, std::string_view identity) {
  return DaemonFile("HADOOP_PID_DIR", "run", daemon, identity, "pid");
}

}  // namespace sengi
