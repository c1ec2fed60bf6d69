#include "namenode/store/inode.h"

#include <absl/container/node_hash_map.h>

#include <algorithm>

namespace sengi::namenode {
namespace {

auto& Names() {
  static auto& names = *new absl::node_hash_map<std::string, size_t>();
  return names;
}

}  // namespace

const std::string Principal::kNobody;

Principal::Principal(std::string_view name) {
  if (name.empty()) return;
  entry_ = &*Names().try_emplace(absl::string_view(name.data(), name.size()), 0).first;
  ++entry_->second;
}

void Principal::Forget() { Names().erase(Names().find(entry_->first)); }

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
