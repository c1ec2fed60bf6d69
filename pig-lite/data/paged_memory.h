#pragma once

#include <cstddef>
#include <filesystem>

// Memory in temporary files, of which only the pages touched in the last moment count as the process's own. While any
// exists, a timer signal makes each thread that uses it hand those pages back to the page cache. Another thread could
// not do that for them: it might be kept waiting for a core while they go on.
namespace sengi::pig {

// Throws std::bad_alloc.
char* MapPaged(size_t size_bytes, const std::filesystem::path& folder, size_t memory_limit_bytes);

// Call it before unmapping. False for memory that is not paged.
bool ForgetPaged(char* data);

// The calling thread may be about to touch paged memory that another mapped. It costs nothing if there is none.
void WatchPagedMemory();

}  // namespace sengi::pig
