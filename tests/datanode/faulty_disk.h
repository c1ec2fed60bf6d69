#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <string>

#include "base/file.h"
#include "datanode/store/disk.h"

namespace sengi::datanode {

// Real files, with syncs that are only noted. It can fail on demand, and show what a power cut might leave.
class FaultyDisk : public Disk {
 public:
  Result<> Write(int file, uint64_t offset, std::initializer_list<std::string_view> pieces) override;
  Result<> Sync(int file) override;
  Result<> SyncOpenDirectory(int descriptor) override;
  Result<DiskSpace> Space(const std::filesystem::path& directory) override;

  // Copies `root` to `image`. Each file has its synced name or its present one, its synced size or its present one,
  // and in each sector the synced bytes or the present ones.
  void CutPower(const std::filesystem::path& root, const std::filesystem::path& image, std::mt19937& random);

  std::function<void()> before_each_step;
  std::function<void()> while_syncing;
  std::optional<Error> write_error;
  std::optional<Error> sync_error;
  bool skips_syncs = false;
  uint64_t available_bytes = uint64_t{1} << 30;
  size_t file_syncs = 0;

 private:
  struct File {
    Descriptor pin;  // Keeps the inode's number from being reused, and its bytes readable.
    std::string synced_bytes;
    std::filesystem::path synced_name;
  };

  File& Track(int file);

  std::mutex mutex_;
  std::map<ino_t, File> files_;
};

}  // namespace sengi::datanode
