#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "namenode/settings.h"
#include "namenode/store/name_folder.h"

// What can be done to a NameNode's folder before it serves. The caller holds the folder's lock.
namespace sengi::namenode {

// Formats a folder that is not in use, and opens any other.
Result<Storage> OpenOrFormat(const std::filesystem::path& folder, const Settings& settings);

// These two first set aside a namespace that is there, so the caller has asked the user.
Result<> Format(const std::filesystem::path& folder, const Settings& settings, std::optional<std::string> cluster_id);
Result<> Restore(const std::filesystem::path& folder, const std::filesystem::path& backup);

// Keeps what precedes the damage in the folder's log, and gives up the rest.
Result<> Salvage(const std::filesystem::path& folder);

// Adds what to do about it to an error from opening or replaying the folder.
Error ExplainRefusal(const std::filesystem::path& folder, const Error& error);

}  // namespace sengi::namenode
