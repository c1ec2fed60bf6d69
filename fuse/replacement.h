#pragma once

#include "fuse/mount.h"

// Changing a file in place, which HDFS cannot do: a new file with the same attributes takes its name.
namespace sengi::fuse {

// Whether this user could later put a new file, with the same owner and group, in the place of `original`.
Answer<> RequireReplaceable(Mount& mount, Node& node, client::FileSystem& client, const client::FileStatus& original);

// Stores the node's local copy. The caller holds the node's mutex. A crash at any point leaves the old file or the new
// one under the name. After a failure, the node's `leftover_path` may name an upload that is still to be deleted.
Answer<> ReplaceWithCopy(Mount& mount, Node& node);

}  // namespace sengi::fuse
