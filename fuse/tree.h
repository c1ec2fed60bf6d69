#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "fuse/answer.h"
#include "fuse/node.h"

namespace sengi::fuse {

// 0 if HDFS can hold an entry of this name in `directory`, else the errno for an attempt to create it.
int FaultOfName(std::string_view directory, std::string_view name);

// The path by which HDFS finds a file wherever it has moved.
std::string PathOfFileId(uint64_t file_id);

// The inodes that the kernel knows, and their names. Safe from any thread.
//
// A directory is addressed by its path, so a cached name never leads into a directory that another client has moved
// aside. Anything else is addressed by its file id, so an open file follows a rename.
class Tree {
 public:
  static constexpr uint64_t kRoot = 1;

  explicit Tree(const client::FileStatus& root);

  // Held from computing a path until the cluster's answer is in the tree.
  [[nodiscard]] std::shared_lock<std::shared_mutex> UseNames();
  // Held around a rename.
  [[nodiscard]] std::unique_lock<std::shared_mutex> ChangeNames();

  [[nodiscard]] NodePtr Find(uint64_t number) const;
  [[nodiscard]] NodePtr Child(const Node& parent, const std::string& name) const;
  [[nodiscard]] NodePtr ParentOf(const Node& node) const;
  [[nodiscard]] std::vector<NodePtr> All() const;
  [[nodiscard]] uint64_t NumberOf(uint64_t file_id) const;
  [[nodiscard]] uint64_t FileIdOf(const Node& node) const;
  [[nodiscard]] std::string PathOf(const Node& node) const;
  [[nodiscard]] Answer<std::string> AddressOf(const Node& node) const;
  [[nodiscard]] Answer<std::string> PathOfChild(const Node& parent, std::string_view name) const;
  // Grows whenever a name is taken from an inode, which makes older listings unfit for the kernel's cache.
  [[nodiscard]] uint64_t changes() const { return changes_; }

  // Counts one reference by the kernel.
  Answer<NodePtr> Remember(const NodePtr& parent, const client::FileStatus& status);
  void Forget(uint64_t number, uint64_t references);
  void Move(Node& node, const NodePtr& parent, const std::string& name);
  void Remove(Node& node);
  void Replace(Node& node, uint64_t new_file_id);

  // A new name for the mount's own use, left out of listings until it is given up.
  std::string TakeHiddenName();
  void GiveUpHiddenName(const std::string& name);
  [[nodiscard]] bool IsHiddenName(std::string_view name) const;
  [[nodiscard]] std::vector<NodePtr> HiddenChildren(const Node& parent) const;
  [[nodiscard]] bool IsHidden(const Node& node) const;

 private:
  [[nodiscard]] uint64_t NumberOfLocked(uint64_t file_id) const;
  void UnlistLocked(const Node& node);
  void PlaceLocked(Node& node, const NodePtr& parent, std::string_view name);

  std::mutex turnstile_;  // Keeps a stream of look-ups from starving a rename.
  std::shared_mutex names_;
  std::atomic<uint64_t> changes_ = 0;

  mutable std::mutex mutex_;
  std::unordered_map<uint64_t, NodePtr> nodes_;
  std::map<std::pair<uint64_t, std::string>, uint64_t> children_;
  std::unordered_map<uint64_t, uint64_t> replaced_numbers_;  // By file id. Outlives the node, to keep st_ino.
  std::set<std::string, std::less<>> hidden_names_;
};

}  // namespace sengi::fuse
