#include "namenode/settings.h"

#include "base/text.h"

namespace sengi::namenode {
namespace {

using namespace std::chrono_literals;

struct NumberKey {
  std::string_view key;
  int64_t Settings::* field;
  int64_t least;
  int64_t most;
};

constexpr NumberKey kNumberKeys[] = {
    {"dfs.blocksize", &Settings::block_size, 1, INT64_MAX},
    {"dfs.replication", &Settings::replication, 1, 512},
    {"dfs.client-write-packet-size", &Settings::packet_bytes, 1, 16 << 20},
    {"io.file.buffer.size", &Settings::file_buffer_bytes, 1, INT32_MAX},
    {"dfs.namenode.fs-limits.min-block-size", &Settings::min_block_size, 0, INT64_MAX},
    {"dfs.replication.max", &Settings::max_replication, 1, 512},
    {"dfs.namenode.fs-limits.max-blocks-per-file", &Settings::max_blocks_per_file, 1, 1 << 20},
    {"dfs.namenode.fs-limits.max-component-length", &Settings::max_name_bytes, 0, INT32_MAX},
    {"dfs.namenode.fs-limits.max-directory-items", &Settings::max_directory_entries, 1, INT32_MAX},
    {"dfs.namenode.fs-limits.max-xattrs-per-inode", &Settings::max_attributes, 0, 1024},
    {"dfs.namenode.fs-limits.max-xattr-size", &Settings::max_attribute_bytes, 1, 32768},
    {"dfs.ls.limit", &Settings::listing_limit, 1, 100000},
    {"sengi.namenode.cache.inodes", &Settings::cached_inodes, 16, INT32_MAX},
    {"sengi.namenode.fold.rows", &Settings::rows_per_fold, 1, 1 << 20},
};

struct DurationKey {
  std::string_view key;
  Duration Settings::* field;
  Duration unit;
};

constexpr DurationKey kDurationKeys[] = {
    {"dfs.namenode.accesstime.precision", &Settings::access_time_precision, 1ms},
    {"fs.trash.interval", &Settings::trash_life, 1min},
    {"fs.trash.checkpoint.interval", &Settings::trash_checkpoint_interval, 1min},
    {"dfs.heartbeat.interval", &Settings::heartbeat_interval, 1s},
    {"dfs.namenode.stale.datanode.interval", &Settings::stale_after, 1ms},
    {"sengi.namenode.lease.soft-limit", &Settings::lease_soft_limit, 1s},
    {"dfs.namenode.lease-hard-limit-sec", &Settings::lease_hard_limit, 1s},
    {"sengi.namenode.hold-limit", &Settings::hold_limit, 1s},
    {"sengi.namenode.backup.interval", &Settings::backup_interval, 1s},
    {"dfs.namenode.resource.check.interval", &Settings::disk_check_interval, 1ms},
};

Result<ChunkChecksums> ChecksumsOf(const Config& config) {
  BOOST_OUTCOME_TRY(const int64_t chunk_bytes, config.Number("dfs.bytes-per-checksum", 1, 1 << 20));
  constexpr std::string_view kNames[] = {"null", "crc32", "crc32c"};
  const auto* name = std::ranges::find(kNames, AsciiLower(config.Text("dfs.checksum.type")));
  if (name == std::end(kNames)) return Fail(Errc::kInvalidArgument, "dfs.checksum.type must be CRC32C, CRC32 or NULL");
  return ChunkChecksums{static_cast<ChecksumType>(name - kNames), static_cast<uint32_t>(chunk_bytes)};
}

// "ann=staff,ops;bo=;"
std::map<std::string, std::vector<std::string>> ParseFixedGroups(std::string_view text) {
  std::map<std::string, std::vector<std::string>> groups;
  for (const std::string_view item : Split(text, ';')) {
    const size_t equals = item.find('=');
    if (equals == std::string_view::npos) continue;
    std::vector<std::string>& names = groups[std::string(Trim(item.substr(0, equals)))];
    for (const std::string_view name : Split(item.substr(equals + 1), ',')) {
      if (!Trim(name).empty()) names.emplace_back(Trim(name));
    }
  }
  return groups;
}

}  // namespace

Result<Settings> Settings::FromConfig(const Config& config) {
  Settings settings;
  for (const NumberKey& number : kNumberKeys) {
    BOOST_OUTCOME_TRY(settings.*number.field, config.Number(number.key, number.least, number.most));
  }
  for (const DurationKey& duration : kDurationKeys) {
    BOOST_OUTCOME_TRY(settings.*duration.field, config.Duration(duration.key, duration.unit));
  }
  if (settings.heartbeat_interval == 0ms) return Fail(Errc::kInvalidArgument, "dfs.heartbeat.interval must not be 0");
  BOOST_OUTCOME_TRY(const Duration recheck, config.Duration("dfs.namenode.heartbeat.recheck-interval", 1ms));
  settings.dead_after = 2 * recheck + 10 * settings.heartbeat_interval;  // Apache's rule.
  settings.stale_after = std::max(settings.stale_after, 3 * settings.heartbeat_interval);
  if (settings.trash_checkpoint_interval == 0ms || settings.trash_checkpoint_interval > settings.trash_life) {
    settings.trash_checkpoint_interval = settings.trash_life;
  }
  if (constexpr std::string_view kKey = "dfs.namenode.resource.du.reserved"; config.IsSet(kKey)) {
    BOOST_OUTCOME_TRY(settings.reserved_bytes, config.Number(kKey));
  }
  BOOST_OUTCOME_TRY(settings.checksums, ChecksumsOf(config));
  BOOST_OUTCOME_TRY(settings.checks_permissions, config.Flag("dfs.permissions.enabled"));
  settings.supergroup = config.Text("dfs.permissions.superusergroup");
  settings.fixed_groups = ParseFixedGroups(config.Text("hadoop.user.group.static.mapping.overrides"));
  return settings;
}

}  // namespace sengi::namenode
