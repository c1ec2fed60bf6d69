#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace sengi::namenode {

using InodeId = uint64_t;
using BlockId = uint64_t;
// A DataNode's number, from 1, which it keeps for good.
using NodeNumber = uint16_t;
using NodeNumbers = absl::InlinedVector<NodeNumber, 8>;

inline constexpr InodeId kNoInode = 0;
// A second root that no path reaches. Deleted trees wait under it to be freed.
inline constexpr InodeId kLimboId = 1;
inline constexpr InodeId kRootId = 16385;  // As in Apache; /.reserved/.inodes shows it.

inline constexpr uint16_t kStickyBit = 01000;
inline constexpr size_t kMaxPrincipalBytes = 255;
inline constexpr int64_t kNoQuota = -1;

// A user's or a group's name. Equal names share one string, so an inode holds a pointer. For the loop thread only.
class Principal {
 public:
  Principal() = default;
  explicit Principal(std::string_view name);
  Principal(const Principal& other) : entry_(other.entry_) {
    if (entry_ != nullptr) ++entry_->second;
  }
  Principal(Principal&& other) noexcept : entry_(std::exchange(other.entry_, nullptr)) {}
  Principal& operator=(Principal other) noexcept {
    std::swap(entry_, other.entry_);
    return *this;
  }
  ~Principal() {
    if (entry_ != nullptr && --entry_->second == 0) Forget();
  }

  [[nodiscard]] const std::string& name() const { return entry_ == nullptr ? kNobody : entry_->first; }
  [[nodiscard]] bool empty() const { return entry_ == nullptr; }
  bool operator==(const Principal&) const = default;

 private:
  static const std::string kNobody;

  void Forget();

  std::pair<const std::string, size_t>* entry_ = nullptr;  // The name, and how many hold it.
};

struct Block {
  BlockId id = 0;
  uint64_t stamp = 0;
  uint64_t length = 0;

  bool operator==(const Block&) const = default;
};

// The numbers of these enumerations are those of the wire protocol.
struct AclEntry {
  enum class Scope : uint8_t { kAccess, kDefault };
  enum class Type : uint8_t { kUser, kGroup, kMask, kOther };

  Scope scope = Scope::kAccess;
  Type type = Type::kUser;
  Principal name;  // Empty for the owner, the owning group, the mask and others.
  uint8_t rights = 0;

  // No two entries of an ACL have the same key, and they are in its order.
  [[nodiscard]] auto Key() const { return std::tie(scope, type, name.name()); }
  bool operator==(const AclEntry&) const = default;
};
using Acl = std::vector<AclEntry>;

struct ExtendedAttribute {
  enum class Space : uint8_t { kUser, kTrusted, kSecurity, kSystem, kRaw };

  Space space = Space::kUser;
  std::string name;
  std::string value;

  bool operator==(const ExtendedAttribute&) const = default;
};

// What most inodes lack.
struct Extras {
  // Without the three entries that the mode holds: the owner's, the mask and others'.
  Acl acl;
  std::vector<ExtendedAttribute> attributes;
  std::string link_target;
  int64_t name_quota = kNoQuota;
  int64_t space_quota = kNoQuota;

  bool operator==(const Extras&) const = default;
};

// Who has a file open, and what a recovery must know to close it.
struct Writer {
  std::string client;  // Empty once recovery has taken the file away.
  Principal user;
  std::string address;
  bool last_block_is_open = false;
  NodeNumbers pipeline;                 // Every acknowledged byte of the open block is on each of these.
  uint64_t settled_length = 0;          // Of the open block when it was reopened: recovery never keeps less.
  std::optional<uint64_t> truncate_to;  // The length at which recovery is to cut the open block.

  [[nodiscard]] Writer BetweenBlocks() const { return {client, user, address}; }
  [[nodiscard]] bool IsRecovering() const { return client.empty(); }
  bool operator==(const Writer&) const = default;
};

// What an inode, or a tree, counts for.
struct Usage {
  int64_t files = 0;
  int64_t directories = 0;
  int64_t length_bytes = 0;
  int64_t space_bytes = 0;  // With replication, and with an open block at its full size.

  [[nodiscard]] int64_t Names() const { return files + directories; }
  Usage operator+(const Usage& other) const {
    return {files + other.files, directories + other.directories, length_bytes + other.length_bytes,
            space_bytes + other.space_bytes};
  }
  Usage operator-() const { return {-files, -directories, -length_bytes, -space_bytes}; }
  bool operator==(const Usage&) const = default;
};

enum class InodeKind : uint8_t { kDirectory = 1, kFile = 2, kSymlink = 3 };

struct Inode {
  InodeId id = kNoInode;
  InodeId parent_id = kNoInode;
  std::string name;
  Principal owner;
  Principal group;
  int64_t modified_millis = 0;
  int64_t accessed_millis = 0;
  uint64_t block_size = 0;
  uint16_t mode = 0;
  uint16_t replication = 0;
  InodeKind kind = InodeKind::kFile;
  uint8_t storage_policy = 0;
  absl::InlinedVector<Block, 1> blocks;
  std::shared_ptr<const Writer> writer;
  std::shared_ptr<const Extras> stored_extras;

  [[nodiscard]] bool IsDirectory() const { return kind == InodeKind::kDirectory; }
  [[nodiscard]] bool IsFile() const { return kind == InodeKind::kFile; }
  [[nodiscard]] bool IsSymlink() const { return kind == InodeKind::kSymlink; }
  [[nodiscard]] const Block* OpenBlock() const {
    return writer && writer->last_block_is_open ? &blocks.back() : nullptr;
  }
  [[nodiscard]] uint64_t Length() const;
  // Without what lies below a directory.
  [[nodiscard]] Usage OwnUsage() const;

  [[nodiscard]] const Extras& extras() const;
  void SetExtras(Extras extras);
  void SetWriter(Writer changed) { writer = std::make_shared<const Writer>(std::move(changed)); }
};

// Apache's order of names in a directory, which compares bytes as signed.
bool NameLess(std::string_view a, std::string_view b);

}  // namespace sengi::namenode
