#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include "base/clock.h"
#include "base/file.h"
#include "datanode/store/block_files.h"
#include "datanode/store/disk.h"
#include "datanode/store/small_block_log.h"

namespace sengi::datanode {

struct FolderOptions {
  uint64_t reserved_bytes = 0;  // For other programs.
  uint64_t segment_bytes = SmallBlockLog::kDefaultSegmentBytes;
};

// One entry of dfs.datanode.data.dir: its replicas' files, its room and its health. For any thread.
class DataFolder {
 public:
  struct Condition {
    DiskSpace space;
    uint64_t room_bytes = 0;  // For new replicas. 0 unless it works.
    bool is_working = false;  // Present, writable and responsive.
  };

  // Marks a change to the disk as under way, so that one that hangs is noticed.
  class Activity {
   public:
    explicit Activity(DataFolder& folder);
    Activity(const Activity&) = delete;
    ~Activity();

   private:
    DataFolder& folder_;
  };

  // `lock` is from LockFolder.
  DataFolder(Disk& disk, const Clock& clock, std::filesystem::path root, Descriptor lock, const FolderOptions& options);

  // Creates what a new folder lacks, and finds the replicas. A block may have several.
  Result<std::vector<Replica>> Load();
  // Whether a folder without a VERSION file has replicas all the same.
  static bool HoldsReplicas(const std::filesystem::path& root);

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] BlockFiles& files() { return files_; }
  [[nodiscard]] SmallBlockLog& log() { return log_; }
  // Deletes the replica's bytes, wherever they are.
  Result<> Remove(const Replica& replica);

  // False while the folder is unmounted or unreadable. Its replicas then count as absent.
  [[nodiscard]] bool is_present() const { return is_present_; }
  // As last measured. Never waits for the disk.
  [[nodiscard]] Condition condition() const;
  // Measures afresh. The error says why `bytes` more cannot be written here.
  Result<> RequireRoom(uint64_t bytes);
  // The folder takes no new replica until a probe has written and synced a file.
  void SuspectFailure() { is_suspect_ = true; }
  // Looks at the disk, to bring the rest up to date.
  void Probe();
  // Rises whenever is_present() changes.
  [[nodiscard]] uint64_t presence_changes() const { return presence_changes_; }

 private:
  Result<> MeasureSpace();
  Result<> TryWriting();
  [[nodiscard]] bool IsHung() const;

  Disk& disk_;
  const Clock& clock_;
  const std::filesystem::path root_;
  const Descriptor lock_;
  const uint64_t reserved_bytes_;
  BlockFiles files_;
  SmallBlockLog log_;

  std::atomic<bool> is_present_ = true;
  std::atomic<uint64_t> presence_changes_ = 0;
  std::atomic<bool> is_suspect_ = false;
  std::atomic<int> activities_ = 0;
  std::atomic<Instant> last_progress_;
  mutable std::mutex space_mutex_;
  DiskSpace space_;
};

}  // namespace sengi::datanode
