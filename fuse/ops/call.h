#pragma once

#include <functional>
#include <string_view>

#include "fuse/handle.h"
#include "fuse/libfuse.h"
#include "fuse/mount.h"

namespace sengi::fuse {

// One request of the kernel. An operation replies by itself if it succeeds, and returns its failure if not.
struct Call {
  fuse_req_t request;
  Mount& mount;
  NodePtr node;
  client::FileSystem& client;  // The caller's.

  Answer<> ReplyDone() const;
  // Looks a child up in the cluster, and counts one reference by the kernel.
  Answer<NodePtr> FindChild(std::string_view name) const;
  [[nodiscard]] fuse_entry_param EntryOf(Node& child) const;
};

// HDFS has the sticky bit, but no set-user-ID and set-group-ID bits.
inline uint16_t StorableMode(mode_t mode) { return mode & 01777; }

inline Handle& HandleOf(const fuse_file_info* file) { return *reinterpret_cast<Handle*>(file->fh); }

void Dispatch(fuse_req_t request, fuse_ino_t number, const std::function<Answer<>(const Call&)>& operation);

// Gives an operation the signature that libfuse wants.
template <auto Operation, class... Arguments>
void Serve(fuse_req_t request, fuse_ino_t number, Arguments... arguments) {
  Dispatch(request, number, [&](const Call& call) { return Operation(call, arguments...); });
}

void AddNameOperations(fuse_lowlevel_ops& table);
void AddAttributeOperations(fuse_lowlevel_ops& table);
void AddExtendedAttributeOperations(fuse_lowlevel_ops& table);
void AddFileOperations(fuse_lowlevel_ops& table);
void AddListingOperations(fuse_lowlevel_ops& table);

}  // namespace sengi::fuse
