#pragma once

#include <string>

#include "fuse/contents.h"

// Taking names away. HDFS frees a file with its name, but POSIX keeps it while it is open. So a small open file first
// moves to a local copy. A large one is hidden under another name, and deleted when it is closed.
namespace sengi::fuse {

struct Entry {
  NodePtr directory;
  std::string name;
};

// Of a file, a link or an empty directory.
Answer<> Unlink(Mount& mount, client::FileSystem& client, const Entry& entry);
Answer<> Rename(Mount& mount, client::FileSystem& client, const Entry& from, const Entry& to, bool may_overwrite);

// When no handle is left: stores the file or, if it was unlinked, frees it.
void FinishLastUse(Mount& mount, Node& node, Contents& contents, client::FileSystem& client);

}  // namespace sengi::fuse
