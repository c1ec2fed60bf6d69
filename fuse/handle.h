#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "fuse/contents.h"
#include "fuse/read_ahead.h"

namespace sengi::fuse {

// One open(2) of a file. Safe from any thread.
//
// Once writes are lost, every handle that was open at the time fails each later write, flush and sync. So no retry and
// no child process that closes its duplicate can swallow the error.
class Handle {
 public:
  // `contents` is the node's. `reader` may be null.
  Handle(Mount& mount, NodePtr node, client::FileSystem& client, Contents& contents,
         std::unique_ptr<client::FileReader> reader);

  Answer<std::vector<Piece>> Read(uint64_t offset, size_t size);
  // `appends` ignores the offset, which the kernel takes from a length that another client may have changed.
  Answer<> Write(uint64_t offset, std::string_view bytes, bool appends);
  Answer<> Resize(uint64_t length);
  Answer<> Flush();
  Answer<> Sync();
  // The last call. Nobody hears of its failures but the log.
  void Release();

  bool can_write = false;
  bool bypasses_page_cache = false;

 private:
  Answer<std::vector<Piece>> ReadOnce(uint64_t offset, size_t size);
  [[nodiscard]] Answer<> RequireNoLoss() const;

  Mount& mount_;
  const NodePtr node_;
  client::FileSystem& client_;
  const uint32_t earlier_losses_;

  // The node's mutex guards these.
  std::shared_ptr<ReadAhead> reader_;
  uint64_t reader_version_;
};

}  // namespace sengi::fuse
