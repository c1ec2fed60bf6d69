#pragma once

#include <array>
#include <string_view>

#include "client/types.h"
#include "fsshell/shell.h"

namespace sengi::fsshell {

// In the order of Hadoop's columns.
inline constexpr std::array kTypesWithQuotas = {client::StorageType::kSsd, client::StorageType::kDisk,
                                                client::StorageType::kArchive, client::StorageType::kProvided,
                                                client::StorageType::kNvdimm};

inline Result<client::StorageType> StorageTypeNamed(Shell& shell, std::string_view name) {
  if (const auto type = client::ParseStorageType(name)) return *type;
  return shell.Misuse(
      fmt::format("Storage type {} is not available. Available storage types are "
                  "[SSD, DISK, ARCHIVE, PROVIDED, NVDIMM]",
                  name));
}

}  // namespace sengi::fsshell
