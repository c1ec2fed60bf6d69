#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace sengi::datanode {

struct DiskSpace {
  uint64_t device = 0;  // Folders on one file system share its space.
  uint64_t capacity_bytes = 0;
  uint64_t available_bytes = 0;
  bool is_out_of_inodes = false;
  bool is_read_only = false;
};

// The calls on which a replica's durability rests. A test overrides them to fail, or to learn what a power cut would
// leave. For any thread.
class Disk {
 public:
  virtual ~Disk() = default;

  // The pieces end to end.
  virtual Result<> Write(int file, uint64_t offset, std::initializer_list<std::string_view> pieces);
  // After a failure the kernel may have dropped the bytes, so a second attempt proves nothing.
  virtual Result<> Sync(int file);
  virtual Result<> SyncOpenDirectory(int directory);
  Result<> SyncDirectory(const std::filesystem::path& directory);
  virtual Result<DiskSpace> Space(const std::filesystem::path& directory);
};

// Errc::kCorrupt if the file ends too soon or cannot be read.
Result<> ReadExactlyAt(int file, std::span<char> buffer, uint64_t offset);
Result<uint64_t> SizeOfFile(int file);
Result<> ResizeFile(int file, uint64_t size_bytes);
// A file that is not there is no error.
Result<> RemoveFile(const std::filesystem::path& path);
Result<std::vector<std::string>> ListNames(const std::filesystem::path& directory);

}  // namespace sengi::datanode
