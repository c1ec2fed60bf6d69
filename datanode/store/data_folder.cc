#include "datanode/store/data_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "server/log.h"

namespace sengi::datanode {
namespace {

constexpr std::string_view kSubfolders[] = {"blocks", "small"};
constexpr std::chrono::seconds kHungAfter{30};
// With less than this a folder counts as full, or nearly every write that it took would fail half way.
constexpr uint64_t kLeastRoomBytes = uint64_t{1} << 20;

// Left free so that compaction, which is how deleted small blocks give their space back, can always run.
uint64_t OwnReserveBytes(const DiskSpace& space) {
  return std::min(space.capacity_bytes / 16, 2 * SmallBlockLog::kDefaultSegmentBytes);
}

// Another file system, or none, may be mounted at the path by now.
bool IsStillAt(const Descriptor& file, const std::filesystem::path& path) {
  struct stat held{};
  struct stat named{};
  return ::fstat(file.get(), &held) == 0 && ::stat(path.c_str(), &named) == 0 && held.st_dev == named.st_dev &&
         held.st_ino == named.st_ino;
}

}  // namespace

DataFolder::Activity::Activity(DataFolder& folder) : folder_(folder) {
  if (folder_.activities_ == 0) folder_.last_progress_ = folder_.clock_.Now();
  ++folder_.activities_;
}

DataFolder::Activity::~Activity() {
  folder_.last_progress_ = folder_.clock_.Now();
  --folder_.activities_;
}

DataFolder::DataFolder(Disk& disk, const Clock& clock, std::filesystem::path root, Descriptor lock,
                       const FolderOptions& options)
    : disk_(disk),
      clock_(clock),
      root_(std::move(root)),
      lock_(std::move(lock)),
      reserved_bytes_(options.reserved_bytes),
      files_(disk, root_),
      log_(disk, root_, options.segment_bytes) {}

bool DataFolder::HoldsReplicas(const std::filesystem::path& root) {
  return std::ranges::any_of(kSubfolders, [&](std::string_view name) {
    const Result<std::vector<std::string>> names = ListNames(root / name);
    return names && !names.value().empty();
  });
}

Result<std::vector<Replica>> DataFolder::Load() {
  for (const std::string_view name : kSubfolders) {
    if (::mkdir((root_ / name).c_str(), 0700) != 0 && errno != EEXIST) return ErrorFromErrno(errno, root_.native());
  }
  BOOST_OUTCOME_TRY(disk_.SyncDirectory(root_));
  BOOST_OUTCOME_TRY(MeasureSpace());
  BOOST_OUTCOME_TRY(std::vector<Replica> replicas, log_.Load());
  BOOST_OUTCOME_TRY(const std::vector<Replica> plain, files_.Load());
  replicas.insert(replicas.end(), plain.begin(), plain.end());
  for (Replica& replica : replicas) {
    replica.folder = this;
    replica.visible_length = replica.length;
  }
  return replicas;
}

Result<> DataFolder::Remove(const Replica& replica) {
  if (replica.placement == Placement::kPacked) log_.Delete(replica);
  if (replica.placement == Placement::kPacked || replica.placement == Placement::kNowhere) return Ok();
  const Activity activity(*this);
  return files_.Remove(replica);
}

bool DataFolder::IsHung() const { return activities_ > 0 && clock_.Now() - last_progress_.load() > kHungAfter; }

DataFolder::Condition DataFolder::condition() const {
  const std::lock_guard lock(space_mutex_);
  Condition now{.space = space_, .is_working = is_present_ && !is_suspect_ && !space_.is_read_only && !IsHung()};
  const uint64_t kept_bytes = reserved_bytes_ + OwnReserveBytes(space_);
  if (now.is_working && !space_.is_out_of_inodes && space_.available_bytes >= kept_bytes + kLeastRoomBytes) {
    now.room_bytes = space_.available_bytes - kept_bytes;
  }
  return now;
}

Result<> DataFolder::MeasureSpace() {
  BOOST_OUTCOME_TRY(const DiskSpace space, disk_.Space(root_));
  const std::lock_guard lock(space_mutex_);
  space_ = space;
  return Ok();
}

Result<> DataFolder::RequireRoom(uint64_t bytes) {
  if (is_present_ && !IsHung()) {
    BOOST_OUTCOME_TRY(MeasureSpace());
  }
  const Condition now = condition();
  if (!now.is_working) {
    return Fail(Errc::kIo, "The data folder {} {}", root_.native(),
                now.space.is_read_only ? "is read-only" : "is missing, failing or hung");
  }
  if (now.room_bytes > bytes) return Ok();
  return Fail(Errc::kDiskFull, "No space left on device: the disk of the data folder {} is full{}", root_.native(),
              now.space.is_out_of_inodes ? " (it has no inode left)" : "");
}

Result<> DataFolder::TryWriting() {
  BOOST_OUTCOME_TRY(const Descriptor file, OpenFile(root_ / "probe", O_WRONLY | O_CREAT));
  BOOST_OUTCOME_TRY(RemoveFile(root_ / "probe"));
  BOOST_OUTCOME_TRY(disk_.Write(file.get(), 0, {"probe"}));
  return disk_.Sync(file.get());
}

void DataFolder::Probe() {
  if (IsHung()) return;
  // Only stat is used, so running out of descriptors does not pass for a lost disk.
  const bool is_present = IsStillAt(lock_, root_ / "in_use.lock") && MeasureSpace();
  if (is_present && is_suspect_ && TryWriting()) is_suspect_ = false;
  if (is_present_.exchange(is_present) == is_present) return;
  ++presence_changes_;
  server::LogWarning("The data folder {} {}", root_.native(), is_present ? "is back" : "has gone");
}

}  // namespace sengi::datanode
