#include "client/types.h"

#include <array>

#include "base/text.h"

namespace sengi::client {
namespace {

// In the order of StorageType, which starts at 1.
constexpr std::array<std::string_view, 6> kStorageTypeNames = {"DISK",     "SSD",      "ARCHIVE",
                                                               "RAM_DISK", "PROVIDED", "NVDIMM"};

}  // namespace

std::string_view NameOf(StorageType type) { return kStorageTypeNames.at(static_cast<size_t>(type) - 1); }

std::string_view MethodOf(AclChange change) {
  constexpr std::array<std::string_view, 5> kMethods = {"modifyAclEntries", "removeAclEntries", "setAcl",
                                                        "removeDefaultAcl", "removeAcl"};
  return kMethods.at(static_cast<size_t>(change));
}

std::optional<StorageType> ParseStorageType(std::string_view name) {
  for (size_t i = 0; i < kStorageTypeNames.size(); ++i) {
    if (AsciiLower(kStorageTypeNames[i]) == AsciiLower(name)) return static_cast<StorageType>(i + 1);
  }
  return std::nullopt;
}

}  // namespace sengi::client
