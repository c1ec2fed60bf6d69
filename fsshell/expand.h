#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "fsshell/item.h"
#include "fsshell/shell.h"

// From what the user typed to items.
namespace sengi::fsshell {

enum class Links : uint8_t { kFollow, kKeep };

// The text as a path, with no globbing.
Result<Item> LiteralItem(Shell& shell, std::string_view text);
// The same on the local disk, whatever the default file system is.
Result<Item> LocalItem(Shell& shell, std::string_view text);
// A failure is reported and left out.
std::vector<Item> LocalItems(Shell& shell, std::span<const std::string> texts);

// The matches of a glob, sorted. A pattern without wildcards gives one item, which may not exist.
Result<std::vector<Item>> Matches(Shell& shell, std::string_view pattern, Links links = Links::kFollow);

// The matches of each pattern. A failure, or a wildcard that matches nothing, is reported and left out.
std::vector<Item> Expand(Shell& shell, std::span<const std::string> patterns, Links links = Links::kFollow);

Error NoMatch(std::string_view pattern);

}  // namespace sengi::fsshell
