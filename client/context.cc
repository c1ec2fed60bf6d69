#include "client/context.h"

#include "base/account.h"
#include "base/locations.h"
#include "base/text.h"
#include "client/hdfs/hdfs_file_system.h"
#include "client/local/local_file_system.h"
#include "client/nameservice.h"
#include "client/umask.h"

namespace sengi::client {
namespace {

// fs.defaultFS may lack its scheme, as it did in Hadoop's first releases.
Result<Uri> DefaultUri(const Config& config) {
  const std::string text = config.Text("fs.defaultFS");
  if (text == "local") return Uri{.scheme = "file"};
  Result<Uri> uri = Uri::Parse(text.find('/') == std::string::npos && !text.empty() ? "hdfs://" + text : text);
  if (!uri || uri.value().scheme.empty()) {
    return Fail(Errc::kIllegalArgument, "fs.defaultFS is '{}', but must be a URI such as hdfs://localhost:8020", text);
  }
  return uri;
}

}  // namespace

std::string DefaultUser() {
  if (std::optional<std::string> name = EnvironmentValue("HADOOP_USER_NAME")) return std::move(*name);
  return LoginName();
}

Context::Context(Config config, std::string user) : config_(std::move(config)), user_(std::move(user)) {}

Result<std::shared_ptr<FileSystem>> Context::FileSystemOf(const Uri& uri) {
  const std::string typed = fmt::format("{}://{}", uri.scheme, uri.authority);
  const std::scoped_lock lock(mutex_);
  if (const auto known = file_systems_.find(typed); known != file_systems_.end()) return known->second;

  Uri full = uri.WithPath("/");
  if (full.scheme != "file" && full.authority.empty()) {
    BOOST_OUTCOME_TRY(const Uri fallback, DefaultUri(config_));
    if (full.scheme.empty() || full.scheme == fallback.scheme) full = fallback.WithPath("/");
  }
  BOOST_OUTCOME_TRY(const auto file_system, FindOrMakeLocked(full));
  return file_systems_[typed] = file_system;
}

Result<std::shared_ptr<FileSystem>> Context::FindOrMakeLocked(const Uri& root) {
  if (root.scheme == "file") {
    if (!root.authority.empty() && root.authority != "localhost") {
      return Fail(Errc::kIllegalArgument, "Wrong FS: file://{}, expected: file:///", root.authority);
    }
    BOOST_OUTCOME_TRY(const uint16_t umask, ConfiguredUmask(config_));
    return file_systems_.try_emplace("local", MakeLocalFileSystem(umask)).first->second;
  }
  if (root.scheme != "hdfs") return Fail(Errc::kUnsupported, "No FileSystem for scheme \"{}\"", root.scheme);
  if (root.authority.empty()) return Fail(Errc::kIo, "Incomplete HDFS URI, no host: hdfs://{}", root.path);
  BOOST_OUTCOME_TRY(const std::vector<HostPort> namenodes, NameNodesOf(config_, root.authority));
  std::shared_ptr<FileSystem>& file_system = file_systems_["cluster " + AsciiLower(namenodes.front().ToString())];
  if (file_system) return file_system;
  BOOST_OUTCOME_TRY(const Settings settings, Settings::From(config_));
  std::string home = NormalizePath(fmt::format("/{}/{}", config_.Text("dfs.user.home.dir.prefix"), user_));
  file_system = std::make_shared<HdfsFileSystem>(root, namenodes, user_, settings, std::move(home),
                                                 config_.Find("sengi.client.working.dir"));
  return file_system;
}

Result<Location> Context::Resolve(const Uri& uri) {
  BOOST_OUTCOME_TRY(std::shared_ptr<FileSystem> file_system, FileSystemOf(uri));
  if (uri.IsAbsolute()) return Location{std::move(file_system), uri.path};
  BOOST_OUTCOME_TRY(const std::string start, file_system->WorkingDirectory());
  return Location{std::move(file_system), NormalizePath(JoinPath(start, uri.path))};
}

Result<Location> Context::Resolve(std::string_view text) {
  BOOST_OUTCOME_TRY(const Uri uri, Uri::Parse(text));
  return Resolve(uri);
}

}  // namespace sengi::client
