#include <set>

#include "base/address.h"
#include "base/text.h"
#include "fsshell/admin/admin_commands.h"
#include "fsshell/help.h"

namespace sengi::fsshell {
namespace {

constexpr std::string_view kUsage =
    "Usage: hdfs getconf [generic options] QUESTION\n"
    "  -confKey KEY         the value of a key\n"
    "  -namenodes           the NameNodes' hosts\n"
    "  -nnRpcAddresses      their hosts and ports\n"
    "  -includeFile         the file of DataNodes that may join\n"
    "  -excludeFile         the file of DataNodes to decommission\n"
    "  -secondaryNameNodes  the hosts of an Apache cluster's secondary NameNodes\n"
    "  -backupNodes         the hosts of its backup nodes\n"
    "  -journalNodes        the hosts of its journal nodes";

// The values of a key, and of its forms for each nameservice and NameNode.
std::vector<std::string> ValuesOf(const Config& config, std::string_view key) {
  std::vector<std::string> values;
  for (const std::string& other : config.Keys()) {
    if (other == key || other.starts_with(fmt::format("{}.", key))) values.push_back(config.Text(other));
  }
  return values;
}

Result<std::string> Join(const std::vector<std::string>& addresses, bool with_ports) {
  std::vector<std::string> shown;
  for (const std::string& text : addresses) {
    BOOST_OUTCOME_TRY(const HostPort address, HostPort::Parse(text, kDefaultNameNodePort));
    shown.push_back(with_ports ? address.ToString() : address.host);
  }
  return fmt::format("{}", fmt::join(shown, with_ports ? "\n" : " "));
}

Result<std::string> NameNodes(const Config& config, bool with_ports) {
  std::vector<std::string> addresses = ValuesOf(config, "dfs.namenode.servicerpc-address");
  if (addresses.empty()) addresses = ValuesOf(config, "dfs.namenode.rpc-address");
  if (!addresses.empty()) return Join(addresses, with_ports);
  BOOST_OUTCOME_TRY(const HostPort address, NameNodeAddress(config));
  return Join({address.ToString()}, with_ports);
}

Result<std::string> JournalNodes(const Config& config) {
  std::set<std::string> addresses;
  for (const std::string& text : ValuesOf(config, "dfs.namenode.shared.edits.dir")) {
    BOOST_OUTCOME_TRY(const client::Uri uri, client::Uri::Parse(text));
    if (uri.scheme != "qjournal") continue;
    for (const std::string_view address : Split(uri.authority, ';')) addresses.emplace(address);
  }
  return Join({addresses.begin(), addresses.end()}, false);
}

Result<std::string> ValueOf(const Config& config, std::string_view key) {
  if (std::optional<std::string> value = config.Find(key); value && (!value->empty() || config.IsSet(key)))
    return *value;
  return Fail(Errc::kNotFound, "Configuration {} is missing.", key);
}

Result<std::string> Answer(Config& config, std::span<const std::string> words) {
  BOOST_OUTCOME_TRY(ApplyGenericOptions(config, words));
  const std::string question = words.empty() ? "" : AsciiLower(words[0]);
  if (IsHelpOption(question)) return std::string(kUsage);
  if (question == "-confkey") {
    return words.size() == 2 ? ValueOf(config, words[1]) : Error{Errc::kIllegalArgument, "usage: -confKey [key]"};
  }
  if (words.size() == 1) {
    if (question == "-namenodes" || question == "-nnrpcaddresses") return NameNodes(config, question != "-namenodes");
    if (question == "-includefile") return ValueOf(config, "dfs.hosts");
    if (question == "-excludefile") return ValueOf(config, "dfs.hosts.exclude");
    if (question == "-journalnodes") return JournalNodes(config);
    if (question == "-backupnodes") return Join(ValuesOf(config, "dfs.namenode.backup.address"), false);
    if (question == "-secondarynamenodes") return Join(ValuesOf(config, "dfs.namenode.secondary.http-address"), false);
  }
  return Error{Errc::kIllegalArgument, std::string(kUsage)};
}

}  // namespace

int RunGetConf(Config config, std::span<const std::string> words) {
  const Result<std::string> answer = Answer(config, words);
  Console console;
  answer ? console.Line("{}", answer.value()) : console.ErrorLine(answer.error().Message());
  return answer ? 0 : kMisuseStatus;
}

}  // namespace sengi::fsshell
