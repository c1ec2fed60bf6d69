#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/checksum.h"
#include "client/uri.h"

// What file systems take and return. Times are milliseconds since the epoch. Enumerators have the protocol's numbers.
namespace sengi::client {

enum class FileType : uint8_t { kDirectory = 1, kFile = 2, kSymlink = 3 };

struct BlockLocation {
  uint64_t offset = 0;
  uint64_t length = 0;
  std::string name;  // "pool:blk_id_stamp".
  bool is_corrupt = false;
  bool is_being_written = false;
  std::vector<std::string> hosts;
  std::vector<std::string> addresses;  // "ip:port", in the order of `hosts`.
  std::vector<std::string> racks;
};

struct FileStatus {
  std::string path;  // Absolute, without scheme or authority.
  FileType type = FileType::kFile;
  uint64_t length = 0;  // Lags behind while the file is open; FileReader::Length does not.
  uint16_t mode = 0;    // Nine permission bits and the sticky bit, 01000.
  std::string owner;
  std::string group;
  int64_t modification_time = 0;
  int64_t access_time = 0;
  uint16_t replication = 0;
  uint64_t block_size = 0;
  uint64_t file_id = 0;   // The inode number.
  int32_t children = -1;  // Of a directory, where known.
  uint8_t storage_policy = 0;
  bool has_acl = false;
  bool is_encrypted = false;
  bool is_erasure_coded = false;
  std::string symlink_target;
  // Only from a listing that asked for blocks.
  std::vector<BlockLocation> blocks;
  bool is_open = false;

  [[nodiscard]] bool IsDirectory() const { return type == FileType::kDirectory; }
  [[nodiscard]] bool IsFile() const { return type == FileType::kFile; }
  [[nodiscard]] bool IsSymlink() const { return type == FileType::kSymlink; }
  [[nodiscard]] std::string_view Name() const { return NameOf(path); }
};

struct ListingPage {
  std::vector<FileStatus> entries;
  bool has_more = false;
  uint64_t remaining = 0;  // How many more, on a cluster.
};

struct OpenOptions {
  bool verify_checksums = true;  // Off only to salvage a damaged file.
};

struct CreateOptions {
  bool overwrite = false;
  bool create_parents = true;
  std::optional<uint16_t> mode;  // Before the umask; 0666 if not given.
  bool apply_umask = true;
  std::optional<uint16_t> mode_under_default_acl;  // `mode` if not given.
  uint16_t replication = 0;                        // 0 takes dfs.replication.
  uint64_t block_size = 0;                         // 0 takes dfs.blocksize.
  bool lazy_persist = false;
};

struct AppendOptions {
  bool new_block = false;
};

struct MkdirOptions {
  bool create_parents = true;
  std::optional<uint16_t> mode;  // Before the umask; 0777 if not given.
  bool apply_umask = true;
  std::optional<uint16_t> mode_under_default_acl;  // `mode` if not given.
};

struct RenameOptions {
  bool overwrite = false;
  bool to_trash = false;  // The NameNode then checks the permissions that a delete would need.
};

enum class StorageType : uint8_t { kDisk = 1, kSsd = 2, kArchive = 3, kRamDisk = 4, kProvided = 5, kNvdimm = 6 };
// "DISK", "RAM_DISK" and so on.
std::string_view NameOf(StorageType type);
std::optional<StorageType> ParseStorageType(std::string_view name);

inline constexpr int64_t kNoQuota = -1;  // In SetQuota it clears the quota.
inline constexpr int64_t kKeepQuota = INT64_MAX;

struct StorageTypeUsage {
  StorageType type = StorageType::kDisk;
  int64_t quota = kNoQuota;
  uint64_t consumed = 0;
};

struct QuotaUsage {
  uint64_t names = 0;  // Files and directories.
  int64_t name_quota = kNoQuota;
  uint64_t space_consumed = 0;  // With replicas.
  int64_t space_quota = kNoQuota;
  std::vector<StorageTypeUsage> by_storage_type;
};

struct ContentSummary {
  uint64_t length = 0;
  uint64_t files = 0;
  uint64_t directories = 0;
  QuotaUsage usage;
  // The part that only snapshots hold.
  uint64_t snapshot_length = 0;
  uint64_t snapshot_files = 0;
  uint64_t snapshot_directories = 0;
  uint64_t snapshot_space_consumed = 0;
  std::string erasure_coding_policy;
};

struct AclEntry {
  enum class Type : uint8_t { kUser = 0, kGroup = 1, kMask = 2, kOther = 3 };

  bool is_default = false;
  Type type = Type::kUser;
  std::string name;         // Empty for the owner, the owning group, the mask and others.
  uint8_t permissions = 0;  // 4 read, 2 write, 1 execute.

  auto operator<=>(const AclEntry&) const = default;
};

struct AclStatus {
  std::string owner;
  std::string group;
  uint16_t mode = 0;
  std::vector<AclEntry> entries;  // Only those that the mode does not express, as HDFS returns them.
};

enum class AclChange : uint8_t { kModify, kRemoveEntries, kSet, kRemoveDefault, kRemoveAll };
// Hadoop's name for it, such as "setAcl".
std::string_view MethodOf(AclChange change);

struct Xattr {
  std::string name;  // With its prefix, as in "user.origin".
  std::optional<std::string> value;
};

enum class XattrMode : uint8_t { kCreate = 1, kReplace = 2, kCreateOrReplace = 3 };

struct FileChecksum {
  std::string algorithm;  // Such as "MD5-of-0MD5-of-512CRC32C" or "COMPOSITE-CRC32C".
  std::string bytes;      // What `hadoop fs -checksum` prints in hexadecimal.

  bool operator==(const FileChecksum&) const = default;
};

struct StoragePolicy {
  uint8_t id = 0;
  std::string name;
  std::vector<StorageType> storage_types;
  std::vector<StorageType> creation_fallbacks;
  std::vector<StorageType> replication_fallbacks;
};

struct ServerDefaults {
  uint64_t block_size = 0;
  uint16_t replication = 0;
  ChunkChecksums checksums;
  uint32_t packet_bytes = 0;
  uint64_t trash_interval_minutes = 0;
  bool encrypts_data_transfer = false;
};

struct FsStatus {
  uint64_t capacity = 0;
  uint64_t used = 0;
  uint64_t remaining = 0;
};

}  // namespace sengi::client
