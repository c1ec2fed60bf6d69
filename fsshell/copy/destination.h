#pragma once

#include <cstddef>

#include "base/result.h"
#include "fsshell/arguments.h"
#include "fsshell/item.h"
#include "fsshell/shell.h"

// The rules that -put, -get, -cp and -mv share about their last operand.
namespace sengi::fsshell {

// Both take the last operand, or "." if there is only one. A remote one may be a glob with one match.
Result<Item> TakeDestination(Shell& shell, Arguments& arguments);
Result<Item> TakeLocalDestination(Shell& shell, Arguments& arguments);

Result<> CheckDestination(const Item& destination, size_t source_count, bool may_replace);

// Where a source of that name goes: into the destination if that is a directory, without a status.
Item TargetFor(const Item& destination, std::string_view source_name);

// Whether both are one file, though perhaps under two names.
bool IsSameFile(const Item& first, const Item& second);

Result<> RefuseDirectoryIntoItself(const Item& source, const Item& target);

}  // namespace sengi::fsshell
