#include "fuse/options.h"

#include <cstddef>
#include <cstdlib>
#include <memory>

#include "base/locations.h"
#include "base/version.h"
#include "fuse/libfuse.h"

namespace sengi::fuse {
namespace {

constexpr std::string_view kUsage = R"(Usage: sengi-fuse [OPTION...] [SOURCE] MOUNTPOINT
Mounts the configured cluster, or SOURCE: a directory of it, or a URI such as hdfs://HOST:PORT/DIRECTORY.
Returns when the mount serves. `fusermount3 -u MOUNTPOINT` unmounts it.

  -f                        stay in the foreground, and log to standard error
  -d                        the same, and print every request
  -s                        serve one request at a time
  -D KEY=VALUE              set a configuration key
  -o conf=DIRECTORY         read the configuration there, not in $HADOOP_CONF_DIR
  -o timeout=SECONDS        how long to wait for a cluster that is down (30)
  -o entry_timeout=SECONDS  how long names are cached (1; 0 with allow_other)
  -o attr_timeout=SECONDS   how long attributes are cached (1; 0 with allow_other)
  -o max_threads=COUNT      how many requests are served at once (64)
  -o allow_other            let other users in, each acting as itself
  -o ro, noexec, ...        the options of mount.fuse3(8)
  -h, --help, -V, --version
)";

// What fuse_opt_parse fills in.
struct Given {
  double entry_timeout = -1;
  double attribute_timeout = -1;
  double deadline = 30;
  char* config_folder = nullptr;
  unsigned most_threads = 64;
  int foreground = 0;
  int is_shared = 0;
  int wants_help = 0;
  int wants_version = 0;
  std::vector<std::string>* operands = nullptr;
  std::vector<std::string>* definitions = nullptr;
};

constexpr int kDefinition = 1;
const fuse_opt kKnown[] = {
    {"entry_timeout=%lf", offsetof(Given, entry_timeout), 0},
    {"attr_timeout=%lf", offsetof(Given, attribute_timeout), 0},
    {"timeout=%lf", offsetof(Given, deadline), 0},
    {"conf=%s", offsetof(Given, config_folder), 0},
    {"max_threads=%u", offsetof(Given, most_threads), 0},
    {"-s", offsetof(Given, most_threads), 1},
    {"-f", offsetof(Given, foreground), 1},
    {"-d", offsetof(Given, foreground), 1},
    {"debug", offsetof(Given, foreground), 1},
    {"allow_other", offsetof(Given, is_shared), 1},
    {"allow_root", offsetof(Given, is_shared), 1},
    {"-h", offsetof(Given, wants_help), 1},
    {"--help", offsetof(Given, wants_help), 1},
    {"-V", offsetof(Given, wants_version), 1},
    {"--version", offsetof(Given, wants_version), 1},
    FUSE_OPT_KEY("-d", FUSE_OPT_KEY_KEEP),
    FUSE_OPT_KEY("debug", FUSE_OPT_KEY_KEEP),
    FUSE_OPT_KEY("allow_other", FUSE_OPT_KEY_KEEP),
    FUSE_OPT_KEY("allow_root", FUSE_OPT_KEY_KEEP),
    // mount.fuse3 adds these two by itself. HDFS has neither devices nor set-user-ID bits.
    FUSE_OPT_KEY("dev", FUSE_OPT_KEY_DISCARD),
    FUSE_OPT_KEY("suid", FUSE_OPT_KEY_DISCARD),
    FUSE_OPT_KEY("-D ", kDefinition),
    FUSE_OPT_END,
};

// Returns 1 for what libfuse is to see.
int Collect(void* data, const char* argument, int key, fuse_args* /*rest*/) {
  const Given& given = *static_cast<Given*>(data);
  if (key == FUSE_OPT_KEY_NONOPT) given.operands->emplace_back(argument);
  if (key == kDefinition) given.definitions->emplace_back(std::string_view(argument).substr(2));
  return key == FUSE_OPT_KEY_OPT ? 1 : 0;
}

Result<> Configure(const Given& given, Options& options) {
  if (given.config_folder != nullptr) {
    if (std::error_code ignored; !std::filesystem::is_directory(given.config_folder, ignored)) {
      return Fail(Errc::kInvalidArgument, "conf={} is not a directory", given.config_folder);
    }
  }
  BOOST_OUTCOME_TRY(options.config,
                    Config::Load(given.config_folder != nullptr ? given.config_folder : ConfigDirectory()));
  const std::string millis = fmt::format("{:.0f}ms", 1000 * given.deadline);
  for (const char* key : {"sengi.client.retry.timeout", "ipc.client.connect.timeout", "ipc.client.rpc-timeout.ms",
                          "dfs.client.socket-timeout"}) {
    options.config.Set(key, millis);
  }
  for (const std::string& definition : *given.definitions) {
    BOOST_OUTCOME_TRY(options.config.AddDefinition(definition));
  }
  BOOST_OUTCOME_TRY(options.copy_limit_bytes, options.config.Number("sengi.fuse.copy.limit"));
  options.copy_folder = std::filesystem::absolute(options.config.Text("sengi.fuse.copy.dir"));
  return Ok();
}

}  // namespace

Result<Options> Options::Parse(int count, char** arguments) {
  std::vector<std::string> operands;
  std::vector<std::string> definitions;
  Given given{.operands = &operands, .definitions = &definitions};
  fuse_args rest = FUSE_ARGS_INIT(count, arguments);
  if (fuse_opt_parse(&rest, &given, kKnown, Collect) != 0) return Error{Errc::kInvalidArgument, "see sengi-fuse -h"};
  const std::unique_ptr<char, decltype(&std::free)> owner(given.config_folder, std::free);
  Options options{.for_libfuse = {rest.argv, rest.argv + rest.argc}};
  fuse_opt_free_args(&rest);

  if (given.wants_version != 0) options.message = fmt::format("sengi-fuse {}\n", kVersion);
  if (given.wants_help != 0) options.message = kUsage;
  if (!options.message.empty()) return options;
  if (operands.empty() || operands.size() > 2) {
    return Error{Errc::kInvalidArgument, "give a mount point, after at most one source (see sengi-fuse -h)"};
  }
  if (!(given.deadline >= 0.001 && given.deadline <= 1e6) || given.most_threads == 0) {
    return Error{Errc::kInvalidArgument, "timeout must be from 0.001 to 1000000, and max_threads at least 1"};
  }
  if (std::error_code ignored; !std::filesystem::is_directory(operands.back(), ignored)) {
    return Fail(Errc::kInvalidArgument, "cannot mount on {}: {}", operands.back(),
                ignored ? ignored.message() : "Not a directory");
  }
  options.mount_point = std::filesystem::canonical(operands.back());
  if (operands.size() == 2) options.source = operands.front();
  options.stays_in_foreground = given.foreground != 0;
  options.most_threads = given.most_threads;
  options.is_shared = given.is_shared != 0;
  // The kernel's caches serve all users alike, so they would show one user what only another may see.
  const double usual = options.is_shared ? 0 : 1;
  options.entry_timeout = Seconds(given.entry_timeout >= 0 ? given.entry_timeout : usual);
  options.attribute_timeout = Seconds(given.attribute_timeout >= 0 ? given.attribute_timeout : usual);
  options.deadline = Seconds(given.deadline);
  BOOST_OUTCOME_TRY(Configure(given, options));
  return options;
}

}  // namespace sengi::fuse
