#include <dlfcn.h>

#include <map>

#include "base/locations.h"
#include "libhdfs/handles.h"

using namespace sengi;
using namespace sengi::libhdfs;

struct hdfsBuilder {
  std::optional<std::string> namenode;
  tPort port = 0;
  std::string user;
  std::map<std::string, std::string> settings;
};

namespace {

// The running program is not Sengi's, so the installed tree is found from this library, in its lib/native.
Result<Config> LoadConfig() {
  if (const auto chosen = EnvironmentValue("HADOOP_CONF_DIR")) return Config::Load(*chosen);
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&LoadConfig), &library);
  return Config::Load(std::filesystem::path(library.dli_fname).parent_path() / "../../etc/hadoop");
}

Result<client::Uri> UriOf(const hdfsBuilder& builder) {
  if (!builder.namenode) return client::Uri{.scheme = "file"};
  const std::string& name = *builder.namenode;
  if (name == "default") return client::Uri{};
  BOOST_OUTCOME_TRY(client::Uri uri,
                    client::Uri::Parse(name.find(":/") == std::string::npos ? "hdfs://" + name : name));
  // pyarrow puts a scheme before whatever host it is given.
  if (uri.authority == "default") return client::Uri{};
  if (builder.port == 0 || uri.scheme == "file") return uri;
  if (const size_t colon = uri.authority.find_last_of(":]");
      colon != std::string::npos && uri.authority[colon] == ':') {
    return Fail(Errc::kInvalidArgument, "The port {} was given, but '{}' has one already", builder.port, name);
  }
  uri.authority += fmt::format(":{}", builder.port);
  return uri;
}

Result<hdfsFS> Connect(const hdfsBuilder& builder) {
  BOOST_OUTCOME_TRY(Config config, LoadConfig());
  for (const auto& [key, value] : builder.settings) config.Set(key, value);
  BOOST_OUTCOME_TRY(const client::Uri uri, UriOf(builder));
  auto fs =
      std::make_unique<hdfs_internal>(std::move(config), builder.user.empty() ? client::DefaultUser() : builder.user);
  BOOST_OUTCOME_TRY(fs->file_system, fs->context.FileSystemOf(uri));
  return fs.release();
}

}  // namespace

int hdfsConfGetStr(const char* key, char** value) {
  return Guard([&]() -> Result<> {
    BOOST_OUTCOME_TRY(RequirePresent(key, value));
    BOOST_OUTCOME_TRY(const Config config, LoadConfig());
    const std::optional<std::string> found = config.Find(key);
    *value = found ? NewText(*found) : nullptr;
    return Ok();
  });
}

int hdfsConfGetInt(const char* key, int32_t* value) {
  return Guard([&]() -> Result<> {
    BOOST_OUTCOME_TRY(RequirePresent(key, value));
    BOOST_OUTCOME_TRY(const Config config, LoadConfig());
    if (!config.Find(key)) return Ok();
    BOOST_OUTCOME_TRY(*value, config.Number(key, INT32_MIN, INT32_MAX));
    return Ok();
  });
}

void hdfsConfStrFree(char* value) { delete[] value; }

hdfsBuilder* hdfsNewBuilder() { return new (std::nothrow) hdfsBuilder; }
void hdfsFreeBuilder(hdfsBuilder* builder) { delete builder; }

void hdfsBuilderSetNameNode(hdfsBuilder* builder, const char* namenode) {
  builder->namenode = namenode != nullptr ? std::optional<std::string>(namenode) : std::nullopt;
}

void hdfsBuilderSetNameNodePort(hdfsBuilder* builder, tPort port) { builder->port = port; }
void hdfsBuilderSetUserName(hdfsBuilder* builder, const char* user) { builder->user = user != nullptr ? user : ""; }
void hdfsBuilderSetForceNewInstance(hdfsBuilder* /*builder*/) {}
void hdfsBuilderSetKerbTicketCachePath(hdfsBuilder* /*builder*/, const char* /*path*/) {}

int hdfsBuilderConfSetStr(hdfsBuilder* builder, const char* key, const char* value) {
  return Guard([&]() -> Result<> {
    BOOST_OUTCOME_TRY(RequirePresent(builder, key));
    builder->settings.erase(key);
    if (value != nullptr) builder->settings.emplace(key, value);
    return Ok();
  });
}

hdfsFS hdfsBuilderConnect(hdfsBuilder* builder) {
  return Guard<hdfsFS>([&]() -> Result<hdfsFS> {
    BOOST_OUTCOME_TRY(RequirePresent(builder));
    return Connect(*std::unique_ptr<hdfsBuilder>(builder));
  });
}

hdfsFS hdfsConnectAsUser(const char* namenode, tPort port, const char* user) {
  return Guard<hdfsFS>([&] {
    hdfsBuilder builder{.port = port};
    hdfsBuilderSetNameNode(&builder, namenode);
    hdfsBuilderSetUserName(&builder, user);
    return Connect(builder);
  });
}

hdfsFS hdfsConnect(const char* namenode, tPort port) { return hdfsConnectAsUser(namenode, port, nullptr); }
hdfsFS hdfsConnectNewInstance(const char* namenode, tPort port) { return hdfsConnect(namenode, port); }

hdfsFS hdfsConnectAsUserNewInstance(const char* namenode, tPort port, const char* user) {
  return hdfsConnectAsUser(namenode, port, user);
}

// Apache's library closes the open files here. They stay usable instead, since pyarrow goes on writing to them.
int hdfsDisconnect(hdfsFS fs) {
  return Guard([&]() -> Result<> {
    BOOST_OUTCOME_TRY(RequirePresent(fs));
    const std::unique_ptr<hdfs_internal> owner(fs);
    Result<> outcome = Ok();
    for (const std::weak_ptr<Stream>& written : fs->written_streams) {
      const std::shared_ptr<Stream> stream = written.lock();
      if (!stream) continue;
      const std::scoped_lock lock(stream->mutex);
      if (Result<> synced = stream->writer->Sync(); outcome) outcome = std::move(synced);
    }
    return outcome;
  });
}
