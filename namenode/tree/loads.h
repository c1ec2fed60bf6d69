#pragma once

#include <functional>
#include <string>

#include "base/result.h"
#include "namenode/store/database.h"
#include "namenode/tree/cache.h"

namespace sengi::namenode {

// A load has two halves: the first waits for the disk, on any thread, and returns the second, which puts what it read
// into memory on the loop thread.
using Install = std::function<Result<>()>;
using Load = std::function<Result<Install>()>;

Load LoadEntry(const Database& database, Cache& cache, InodeId parent_id, std::string name);
// Enough for Cache::List to answer with these arguments.
Load LoadPage(const Database& database, Cache& cache, const Node& directory, std::string after, size_t limit);
// With its ancestors.
Load LoadInode(const Database& database, Cache& cache, InodeId id);

// Both halves at once, for start-up.
Result<> LoadNow(const Load& load);

}  // namespace sengi::namenode
