#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// Where Sengi's files are on this host.
namespace sengi {

// Nothing if the variable is unset or empty.
std::optional<std::string> EnvironmentValue(const char* name);

// The tree that holds the running program in its bin/ or libexec/.
std::filesystem::path InstallDirectory();

// $HADOOP_CONF_DIR, or etc/hadoop in the installed tree.
std::filesystem::path ConfigDirectory();

// $XDG_DATA_HOME/sengi: the default home of the namespace, the blocks and the cluster secret.
std::filesystem::path DataDirectory();

// $XDG_CACHE_HOME/sengi: whatever can be fetched again.
std::filesystem::path CacheDirectory();

// Hadoop's names, under $HADOOP_LOG_DIR and $HADOOP_PID_DIR or else the data directory. $HADOOP_IDENT_STRING takes the
// user's place in them, which tells several daemons of one kind apart; `identity` takes that variable's.
std::filesystem::path LogFile(std::string_view daemon, std::string_view identity = {});
std::filesystem::path PidFile(std::string_view daemon, std::string_view identity = {});

}  // namespace sengi
