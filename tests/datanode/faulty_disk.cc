#include "tests/datanode/faulty_disk.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <fstream>

namespace sengi::datanode {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSectorBytes = 512;

fs::path PathOf(int file) { return fmt::format("/proc/self/fd/{}", file); }

ino_t InodeOf(const fs::path& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

std::string Tear(std::string synced, const std::string& present, std::mt19937& random) {
  if (random() % 2 == 0) synced.resize(present.size());
  const uint32_t share_written = random() % 5;
  for (size_t offset = 0; offset < std::min(synced.size(), present.size()); offset += kSectorBytes) {
    if (random() % 4 >= share_written) continue;
    present.copy(&synced[offset], std::min(kSectorBytes, synced.size() - offset), offset);
  }
  return synced;
}

}  // namespace

FaultyDisk::File& FaultyDisk::Track(int file) {
  File& tracked = files_[InodeOf(PathOf(file))];
  if (!tracked.pin) tracked.pin = OpenFile(PathOf(file), O_RDONLY).value();
  return tracked;
}

Result<> FaultyDisk::Write(int file, uint64_t offset, std::initializer_list<std::string_view> pieces) {
  {
    const std::lock_guard lock(mutex_);
    Track(file);
  }
  if (before_each_step) before_each_step();
  return write_error ? *write_error : Disk::Write(file, offset, pieces);
}

Result<> FaultyDisk::Sync(int file) {
  if (before_each_step) before_each_step();
  if (while_syncing) while_syncing();
  if (sync_error) return *sync_error;
  const std::lock_guard lock(mutex_);
  ++file_syncs;
  if (!skips_syncs) Track(file).synced_bytes = ReadWholeFile(PathOf(file)).value();
  return Ok();
}

Result<> FaultyDisk::SyncOpenDirectory(int descriptor) {
  const fs::path directory = fs::read_symlink(PathOf(descriptor));
  if (before_each_step) before_each_step();
  const std::lock_guard lock(mutex_);
  for (auto& [inode, file] : files_) {
    if (file.synced_name.parent_path() == directory) file.synced_name.clear();
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    const bool is_written_here = entry.path().extension() == ".log" || files_.contains(InodeOf(entry)) ||
                                 entry.path().filename().native().starts_with("blk_");
    if (const Result<Descriptor> file = OpenFile(entry, O_RDONLY); file && is_written_here) {
      Track(file.value().get()).synced_name = entry;
    }
  }
  return Ok();
}

Result<DiskSpace> FaultyDisk::Space(const fs::path& /*directory*/) {
  return DiskSpace{.capacity_bytes = uint64_t{256} << 20, .available_bytes = available_bytes};
}

void FaultyDisk::CutPower(const fs::path& root, const fs::path& image, std::mt19937& random) {
  const auto put = [&](const fs::path& name, const std::string& bytes) {
    if (!name.empty()) std::ofstream(image / name.lexically_relative(root)) << bytes;
  };
  fs::create_directories(image);
  std::map<ino_t, fs::path> present_names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    if (entry.is_directory()) {
      fs::create_directory(image / entry.path().lexically_relative(root));
    } else if (files_.contains(InodeOf(entry))) {
      present_names[InodeOf(entry)] = entry;
    } else {
      put(entry, ReadWholeFile(entry).value());  // Labels and indexes are replaced atomically.
    }
  }
  for (const auto& [inode, file] : files_) {
    const fs::path& name = random() % 2 == 0 ? file.synced_name : present_names[inode];
    if (!name.empty()) put(name, Tear(file.synced_bytes, ReadWholeFile(PathOf(file.pin.get())).value(), random));
  }
}

}  // namespace sengi::datanode
