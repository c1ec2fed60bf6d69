#include "datanode/store/block_files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <unordered_set>

#include "base/text.h"
#include "server/log.h"

namespace sengi::datanode {
namespace {

constexpr std::string_view kPrefix = "blk_";
constexpr std::string_view kChecksumSuffix = ".meta";
constexpr std::string_view kOpen = "open";

// "blk_<id>_<stamp>_<length or open>.meta".
std::optional<Replica> ParseChecksumName(std::string_view name) {
  if (!name.starts_with(kPrefix) || !name.ends_with(kChecksumSuffix)) return std::nullopt;
  const std::vector<std::string_view> parts = Split(name.substr(0, name.size() - kChecksumSuffix.size()), '_');
  if (parts.size() != 4) return std::nullopt;
  const bool is_open = parts[3] == kOpen;
  const auto id = ParseInteger<uint64_t>(parts[1]);
  const auto stamp = ParseInteger<uint64_t>(parts[2]);
  const auto length = is_open ? 0 : ParseInteger<uint64_t>(parts[3]);
  if (!id || !stamp || !length) return std::nullopt;
  return Replica{.id = *id,
                 .stamp = *stamp,
                 .length = *length,
                 .state = is_open ? ReplicaState::kInterrupted : ReplicaState::kFinalized,
                 .placement = Placement::kPlain};
}

std::optional<uint64_t> ParseDataName(std::string_view name) {
  return name.starts_with(kPrefix) ? ParseInteger<uint64_t>(name.substr(kPrefix.size())) : std::nullopt;
}

Result<> MoveFile(const std::filesystem::path& from, const std::filesystem::path& to) {
  return from == to || std::rename(from.c_str(), to.c_str()) == 0 ? Ok() : ErrorFromErrno(errno, to.native());
}

}  // namespace

BlockFiles::BlockFiles(Disk& disk, const std::filesystem::path& root)
    : disk_(disk), blocks_(root / "blocks"), incoming_(blocks_ / "incoming") {}

std::filesystem::path BlockFiles::DataPath(const Replica& replica) const {
  if (replica.placement == Placement::kIncoming) return incoming_ / fmt::format("{}.{}", replica.id, replica.writer);
  // A file's blocks have neighbouring ids, and so mostly share a directory.
  return fmt::format("{}/{:02x}/{}{}", blocks_.native(), (replica.id >> 10) & 0xff, kPrefix, replica.id);
}

std::filesystem::path BlockFiles::ChecksumPath(const Replica& replica) const {
  const bool has_length = replica.is_finalized() && replica.placement != Placement::kIncoming;
  return fmt::format("{}_{}_{}{}", DataPath(replica).native(), replica.stamp,
                     has_length ? std::to_string(replica.length) : kOpen, kChecksumSuffix);
}

Result<std::vector<Replica>> BlockFiles::Load() {
  std::vector<Replica> replicas;
  std::error_code ignored;  // They are only wasted space.
  std::filesystem::remove_all(incoming_, ignored);
  BOOST_OUTCOME_TRY(const std::vector<std::string> names, ListNames(blocks_));
  for (const std::string& name : names) {
    if (name.size() != 2) continue;
    BOOST_OUTCOME_TRY(LoadDirectory(blocks_ / name, replicas));
  }
  return replicas;
}

Result<> BlockFiles::LoadDirectory(const std::filesystem::path& directory, std::vector<Replica>& replicas) {
  // A killed process may have left a rename unsynced, and a replica that is reported as finalized must be durable.
  BOOST_OUTCOME_TRY(disk_.SyncDirectory(directory));
  BOOST_OUTCOME_TRY(const std::vector<std::string> names, ListNames(directory));
  std::unordered_set<uint64_t> unclaimed_data;
  for (const std::string& name : names) {
    if (const std::optional<uint64_t> id = ParseDataName(name)) unclaimed_data.insert(*id);
  }
  // After a crash, an older checksum file may stand beside a block's own.
  const std::unordered_set<uint64_t> all_data = unclaimed_data;
  for (const std::string& name : names) {
    std::optional<Replica> replica = ParseChecksumName(name);
    if (!replica) continue;
    replica->is_damaged = !all_data.contains(replica->id);
    unclaimed_data.erase(replica->id);
    if (!replica->is_finalized() && !replica->is_damaged) {
      BOOST_OUTCOME_TRY(RecoverOpen(*replica));
    }
    replicas.push_back(*replica);
  }
  // Only the NameNode can tell whether anybody needs these.
  for (const uint64_t id : unclaimed_data) {
    replicas.push_back(
        {.id = id, .state = ReplicaState::kInterrupted, .placement = Placement::kPlain, .is_damaged = true});
  }
  return Ok();
}

// Changes nothing on disk, so it works on a full one and can be run again.
Result<> BlockFiles::RecoverOpen(Replica& replica) {
  const Result<PlainFile> file = Open(replica, O_RDONLY);
  if (!file && file.error().code != Errc::kCorrupt) return file.error();
  const Result<Checkpoint> end = file ? file.value().FindIntactEnd() : file.error();
  if (!end) {
    server::LogWarning("blk_{} was open and cannot be read: {}", replica.id, end.error().Message());
    replica.is_damaged = true;
    return Ok();
  }
  const ChecksumHeader& header = file.value().header();
  replica.checksums = header.checksums;
  replica.length = end.value().length;
  replica.tail_crc = end.value().tail_crc;
  // Recovery takes the shortest replica, so one that has lost synced bytes must not pass for sound.
  replica.is_damaged = replica.length < header.previous.length;
  return Ok();
}

Result<> BlockFiles::EnsureDirectoryOf(const Replica& replica) {
  const std::filesystem::path directory = DataPath(replica).parent_path();
  const std::lock_guard lock(mutex_);
  if (durable_directories_.contains(directory)) return Ok();
  if (::mkdir(directory.c_str(), 0700) != 0 && errno != EEXIST) return ErrorFromErrno(errno, directory.native());
  BOOST_OUTCOME_TRY(disk_.SyncDirectory(blocks_));
  durable_directories_.insert(directory);
  return Ok();
}

Result<PlainFile> BlockFiles::Create(const Replica& replica) {
  BOOST_OUTCOME_TRY(EnsureDirectoryOf(replica));
  Result<PlainFile> file = [&]() -> Result<PlainFile> {
    BOOST_OUTCOME_TRY(Descriptor crcs, OpenFile(ChecksumPath(replica), O_RDWR | O_CREAT | O_TRUNC));
    BOOST_OUTCOME_TRY(Descriptor data, OpenFile(DataPath(replica), O_RDWR | O_CREAT | O_TRUNC));
    PlainFile made(disk_, std::move(data), std::move(crcs), {.block_id = replica.id, .checksums = replica.checksums});
    BOOST_OUTCOME_TRY(made.WriteHeader());
    return made;
  }();
  if (!file) std::ignore = Remove(replica);
  return file;
}

Result<PlainFile> BlockFiles::Open(const Replica& replica, int flags) {
  BOOST_OUTCOME_TRY(Descriptor crcs, OpenFile(ChecksumPath(replica), flags));
  BOOST_OUTCOME_TRY(Descriptor data, OpenFile(DataPath(replica), flags));
  BOOST_OUTCOME_TRY(const ChecksumHeader header, ChecksumHeader::Read(crcs.get(), replica.id));
  return PlainFile(disk_, std::move(data), std::move(crcs), header);
}

Result<> BlockFiles::SyncName(const Replica& replica) { return disk_.SyncDirectory(DataPath(replica).parent_path()); }

Result<Descriptor> BlockFiles::OpenDirectoryOf(const Replica& replica) {
  BOOST_OUTCOME_TRY(EnsureDirectoryOf(replica));
  return OpenFile(DataPath(replica).parent_path(), O_RDONLY | O_DIRECTORY);
}

Result<> BlockFiles::SyncAsFound(const Replica& replica) {
  BOOST_OUTCOME_TRY(PlainFile file, Open(replica, O_RDWR));
  return file.Cut({replica.length, replica.tail_crc});
}

Result<> BlockFiles::Rename(const Replica& from, const Replica& to) {
  BOOST_OUTCOME_TRY(MoveFile(DataPath(from), DataPath(to)));
  return MoveFile(ChecksumPath(from), ChecksumPath(to));
}

Result<> BlockFiles::Remove(const Replica& replica) {
  BOOST_OUTCOME_TRY(RemoveFile(DataPath(replica)));
  return RemoveFile(ChecksumPath(replica));
}

}  // namespace sengi::datanode
