#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace sengi::datanode {

// A data folder's VERSION file: whose replicas it holds.
struct FolderLabel {
  std::string datanode_uuid;
  std::string cluster_id;
  // All of this DataNode's folders, so that the others notice when one of them turns up empty.
  std::vector<std::string> folders;

  // Nothing if the file is not there.
  static Result<std::optional<FolderLabel>> Read(const std::filesystem::path& root);
  [[nodiscard]] Result<> Write(const std::filesystem::path& root) const;

  bool operator==(const FolderLabel&) const = default;
};

}  // namespace sengi::datanode
