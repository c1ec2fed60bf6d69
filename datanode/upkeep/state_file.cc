#include "datanode/upkeep/state_file.h"

#include "base/file.h"

namespace sengi::datanode {

std::vector<std::string> ReadStateFile(const FolderSet& folders, std::string_view name) {
  std::vector<std::string> copies;
  for (const auto& folder : folders.folders()) {
    if (Result<std::string> copy = ReadWholeFile(folder->root() / name)) copies.push_back(std::move(copy).value());
  }
  return copies;
}

Result<> WriteStateFile(const FolderSet& folders, std::string_view name, std::string_view contents) {
  Result<> outcome = Error{Errc::kIo, "No data folder works"};
  for (const auto& folder : folders.folders()) {
    if (!folder->condition().is_working) continue;
    const DataFolder::Activity activity(*folder);
    Result<> written = ReplaceFileDurably(folder->root() / name, contents);
    if (!outcome) outcome = std::move(written);
  }
  return outcome;
}

}  // namespace sengi::datanode
