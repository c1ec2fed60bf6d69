#include "namenode/store/inode.h"

#include <absl/container/node_hash_set.h>

#include <algorithm>

namespace sengi::namenode {

Principal::Principal(std::string_view name) {
  static const std::string kNobody;
  static auto& names = *new absl::node_hash_set<std::string>();
  if (name.empty()) {
    name_ = &kNobody;
    return;
  }
  const auto known = names.find(absl::string_view(name.data(), name.size()));
  name_ = known != names.end() ? &*known : &*names.emplace(name).first;
}

uint64_t Inode::Length() const {
  uint64_t length = 0;
  for (const Block& block : blocks) length += block.length;
  return length;
}

Usage Inode::OwnUsage() const {
  if (IsDirectory()) return {.directories = 1};
  const uint64_t length = Length();
  const Block* open = OpenBlock();
  const uint64_t reserved = open != nullptr && open->length < block_size ? block_size - open->length : 0;
  return {.files = 1,
          .length_bytes = static_cast<int64_t>(length),
          .space_bytes = static_cast<int64_t>((length + reserved) * replication)};
}

const Extras& Inode::extras() const {
  static const Extras kNone;
  return stored_extras ? *stored_extras : kNone;
}

void Inode::SetExtras(Extras extras) {
  stored_extras = extras == Extras() ? nullptr : std::make_shared<const Extras>(std::move(extras));
}

bool NameLess(std::string_view a, std::string_view b) {
  return std::ranges::lexicographical_compare(
      a, b, [](char x, char y) { return static_cast<signed char>(x) < static_cast<signed char>(y); });
}

}  // namespace sengi::namenode
