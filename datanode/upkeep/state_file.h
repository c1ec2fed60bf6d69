#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "datanode/store/folder_set.h"

// A small file of the whole DataNode, kept in each of its folders so that any one may be lost.
namespace sengi::datanode {

// The copies that can be read.
std::vector<std::string> ReadStateFile(const FolderSet& folders, std::string_view name);
// Durably. It fails only if no folder takes it.
Result<> WriteStateFile(const FolderSet& folders, std::string_view name, std::string_view contents);

}  // namespace sengi::datanode
