#include "fuse/tree.h"

#include <sys/random.h>

#include <cerrno>
#include <climits>

#include "base/utf8.h"
#include "client/uri.h"

namespace sengi::fuse {
namespace {

bool IsUtf8(std::string_view text) {
  std::string decoded;
  for (std::string_view rest = text; !rest.empty();) AppendUtf8(decoded, TakeCodePoint(rest));
  return decoded == text;
}

}  // namespace

int FaultOfName(std::string_view directory, std::string_view name) {
  if (name.size() > NAME_MAX) return ENAMETOOLONG;
  const bool is_reserved = name == ".snapshot" || (name == ".reserved" && directory == "/");
  return is_reserved || name.find(':') != std::string_view::npos || !IsUtf8(name) ? EINVAL : 0;
}

std::string PathOfFileId(uint64_t file_id) { return fmt::format("/.reserved/.inodes/{}", file_id); }

Tree::Tree(const client::FileStatus& root) {
  NodePtr& node = nodes_[kRoot] = std::make_shared<Node>(kRoot, root.file_id, root.type);
  node->name = root.path;
}

std::shared_lock<std::shared_mutex> Tree::UseNames() {
  const std::scoped_lock turn(turnstile_);
  return std::shared_lock(names_);
}

std::unique_lock<std::shared_mutex> Tree::ChangeNames() {
  const std::scoped_lock turn(turnstile_);
  return std::unique_lock(names_);
}

NodePtr Tree::Find(uint64_t number) const {
  const std::scoped_lock lock(mutex_);
  const auto found = nodes_.find(number);
  return found == nodes_.end() ? nullptr : found->second;
}

NodePtr Tree::Child(const Node& parent, const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = children_.find({parent.number, name});
  return found == children_.end() ? nullptr : nodes_.at(found->second);
}

NodePtr Tree::ParentOf(const Node& node) const {
  const std::scoped_lock lock(mutex_);
  return node.parent ? node.parent : nodes_.at(kRoot);
}

std::vector<NodePtr> Tree::All() const {
  const std::scoped_lock lock(mutex_);
  std::vector<NodePtr> all;
  for (const auto& [number, node] : nodes_) all.push_back(node);
  return all;
}

uint64_t Tree::NumberOf(uint64_t file_id) const {
  const std::scoped_lock lock(mutex_);
  return NumberOfLocked(file_id);
}

uint64_t Tree::FileIdOf(const Node& node) const {
  const std::scoped_lock lock(mutex_);
  return node.file_id;
}

std::string Tree::PathOf(const Node& node) const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string_view> names;
  for (const Node* at = &node; at != nullptr; at = at->parent.get()) names.emplace_back(at->name);
  if (names.size() > 1 && names.back() == "/") names.back() = "";
  return fmt::to_string(fmt::join(names.rbegin(), names.rend(), "/"));
}

Answer<std::string> Tree::AddressOf(const Node& node) const {
  if (node.is_gone) return Failure(ENOENT);
  return node.IsDirectory() ? PathOf(node) : PathOfFileId(FileIdOf(node));
}

Answer<std::string> Tree::PathOfChild(const Node& parent, std::string_view name) const {
  BOOST_OUTCOME_TRY(const std::string directory, AddressOf(parent));
  if (const int fault = FaultOfName(directory, name)) return Failure(fault);
  return client::JoinPath(directory, name);
}

Answer<NodePtr> Tree::Remember(const NodePtr& parent, const client::FileStatus& status) {
  const std::scoped_lock lock(mutex_);
  const uint64_t number = NumberOfLocked(status.file_id);
  NodePtr& node = nodes_[number];
  if (!node) node = std::make_shared<Node>(number, status.file_id, status.type);
  if (node->type != status.type) return Failure(ESTALE, "the cluster has been formatted since it was mounted");
  // Renames by other clients can put a directory below what the tree still takes for its child.
  for (const Node* above = parent.get(); above != nullptr; above = above->parent.get()) {
    if (above == node.get()) return Failure(ESTALE);
  }
  PlaceLocked(*node, parent, status.Name());
  ++node->lookups;
  return node;
}

void Tree::Forget(uint64_t number, uint64_t references) {
  NodePtr last;  // Ends after the lock.
  const std::scoped_lock lock(mutex_);
  const auto found = nodes_.find(number);
  if (found == nodes_.end() || number == kRoot || (found->second->lookups -= references) > 0) return;
  last = std::move(found->second);
  UnlistLocked(*last);
  nodes_.erase(found);
}

void Tree::Move(Node& node, const NodePtr& parent, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  PlaceLocked(node, parent, name);
  ++changes_;
}

void Tree::Remove(Node& node) {
  const std::scoped_lock lock(mutex_);
  node.is_gone = true;
  UnlistLocked(node);
  replaced_numbers_.erase(node.file_id);
  hidden_names_.erase(node.name);
  ++changes_;
}

void Tree::Replace(Node& node, uint64_t new_file_id) {
  const std::scoped_lock lock(mutex_);
  replaced_numbers_.erase(std::exchange(node.file_id, new_file_id));
  replaced_numbers_[new_file_id] = node.number;
  ++changes_;
}

// Hadoop's input formats skip a name that starts with a dot.
std::string Tree::TakeHiddenName() {
  uint64_t noise = 0;
  Invariant(getrandom(&noise, sizeof(noise), 0) == sizeof(noise), "the kernel gives random bytes");
  const std::scoped_lock lock(mutex_);
  return *hidden_names_.insert(fmt::format(".sengi-fuse-{:016x}", noise)).first;
}

void Tree::GiveUpHiddenName(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  hidden_names_.erase(name);
}

bool Tree::IsHiddenName(std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  return hidden_names_.contains(name);
}

std::vector<NodePtr> Tree::HiddenChildren(const Node& parent) const {
  const std::scoped_lock lock(mutex_);
  std::vector<NodePtr> hidden;
  for (const std::string& name : hidden_names_) {
    if (const auto found = children_.find({parent.number, name}); found != children_.end()) {
      hidden.push_back(nodes_.at(found->second));
    }
  }
  return hidden;
}

bool Tree::IsHidden(const Node& node) const {
  const std::scoped_lock lock(mutex_);
  return hidden_names_.contains(node.name);
}

uint64_t Tree::NumberOfLocked(uint64_t file_id) const {
  const auto found = replaced_numbers_.find(file_id);
  return found == replaced_numbers_.end() ? file_id : found->second;
}

void Tree::UnlistLocked(const Node& node) {
  if (!node.parent) return;
  const auto found = children_.find({node.parent->number, node.name});
  if (found != children_.end() && found->second == node.number) children_.erase(found);
}

void Tree::PlaceLocked(Node& node, const NodePtr& parent, std::string_view name) {
  if (node.parent != parent || node.name != name) {
    UnlistLocked(node);
    node.parent = parent;
    node.name = name;
  }
  if (nodes_.contains(node.number)) children_[{parent->number, node.name}] = node.number;
}

}  // namespace sengi::fuse
