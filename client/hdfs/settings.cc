#include "client/hdfs/settings.h"

#include <algorithm>

#include "base/text.h"
#include "client/umask.h"

namespace sengi::client {
namespace {

using std::chrono::milliseconds;

constexpr int64_t kMaxPacketDataBytes = int64_t{8} << 20;

// The position of the key's value among `names`, in any case.
Result<size_t> Choice(const Config& config, std::string_view key, std::string_view names) {
  const std::vector<std::string_view> choices = Split(names, ' ');
  const std::string value = config.Text(key);
  const auto found = std::ranges::find(choices, AsciiLower(value), AsciiLower);
  if (found != choices.end()) return static_cast<size_t>(found - choices.begin());
  return Fail(Errc::kIllegalArgument, "{} is '{}', but must be one of: {}", key, Printable(value), names);
}

Result<> ReadLayout(const Config& config, Settings& settings) {
  BOOST_OUTCOME_TRY(settings.umask, ConfiguredUmask(config));
  BOOST_OUTCOME_TRY(settings.replication, config.Number("dfs.replication", 0, INT16_MAX));
  BOOST_OUTCOME_TRY(settings.block_bytes, config.Number("dfs.blocksize", 1));
  BOOST_OUTCOME_TRY(const size_t type, Choice(config, "dfs.checksum.type", "NULL CRC32 CRC32C"));
  BOOST_OUTCOME_TRY(const int64_t chunk, config.Number("dfs.bytes-per-checksum", 1, kMaxPacketDataBytes));
  settings.checksums = {static_cast<ChecksumType>(type), static_cast<uint32_t>(chunk)};
  BOOST_OUTCOME_TRY(settings.combines_crcs, Choice(config, "dfs.checksum.combine.mode", "MD5MD5CRC COMPOSITE_CRC"));

  const bool is_set = config.IsSet("dfs.client-write-packet-size");
  BOOST_OUTCOME_TRY(const int64_t packet,
                    config.Number(is_set ? "dfs.client-write-packet-size" : "sengi.client.packet.size", 1));
  const int64_t most_chunks = kMaxPacketDataBytes / (chunk + int64_t{ChunkChecksums::kCrcBytes});
  settings.packet_bytes = static_cast<uint32_t>(std::max<int64_t>(1, std::min(packet / chunk, most_chunks)) * chunk);
  return Ok();
}

Result<> ReadNetwork(const Config& config, Settings& settings) {
  BOOST_OUTCOME_TRY(settings.dials_host_names, config.Flag("dfs.client.use.datanode.hostname"));
  BOOST_OUTCOME_TRY(const bool enabled, config.Flag("dfs.client.block.write.replace-datanode-on-failure.enable"));
  BOOST_OUTCOME_TRY(const size_t policy, Choice(config, "dfs.client.block.write.replace-datanode-on-failure.policy",
                                                "NEVER DEFAULT ALWAYS"));
  settings.replaces_datanodes = enabled && policy != 0;
  BOOST_OUTCOME_TRY(settings.connect_timeout, config.Duration("ipc.client.connect.timeout", milliseconds(1)));
  BOOST_OUTCOME_TRY(settings.call_timeout, config.Duration("ipc.client.rpc-timeout.ms", milliseconds(1)));
  BOOST_OUTCOME_TRY(settings.socket_timeout, config.Duration("dfs.client.socket-timeout", milliseconds(1)));
  BOOST_OUTCOME_TRY(settings.retry_timeout, config.Duration("sengi.client.retry.timeout", std::chrono::seconds(1)));
  BOOST_OUTCOME_TRY(const milliseconds window, config.Duration("dfs.client.retry.window.base", milliseconds(1)));
  settings.read_retry_timeout = 2 * window;
  return Ok();
}

}  // namespace

Result<Settings> Settings::From(const Config& config) {
  if (AsciiLower(config.Text("hadoop.security.authentication")) != "simple") {
    return Error{Errc::kUnsupported, "hadoop.security.authentication asks for Kerberos, which Sengi does not support"};
  }
  Settings settings;
  BOOST_OUTCOME_TRY(ReadLayout(config, settings));
  BOOST_OUTCOME_TRY(ReadNetwork(config, settings));
  return settings;
}

}  // namespace sengi::client
