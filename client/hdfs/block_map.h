#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/result.h"
#include "client/hdfs/session.h"
#include "wire/proto/file_status.pb.h"

namespace sengi::client {

// getBlockLocations. `path` changes if it holds a link.
Result<wire::LocatedBlocksProto> LocateBlocks(Session& session, std::string& path, uint64_t offset, uint64_t length);

// The blocks that a file had when it was opened, and where they are now. For any thread.
class BlockMap {
 public:
  using Block = std::shared_ptr<const wire::LocatedBlockProto>;
  struct Extent {
    uint64_t offset = 0;
    uint64_t length = 0;
  };

  // Refuses files whose blocks are not their bytes: erasure-coded and encrypted ones.
  static Result<std::unique_ptr<BlockMap>> Load(std::shared_ptr<Session> session, std::string path);

  [[nodiscard]] Session& session() const { return *session_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool is_open() const { return is_open_; }
  [[nodiscard]] uint64_t length() const {
    return extents_.empty() ? 0 : extents_.back().offset + extents_.back().length;
  }
  [[nodiscard]] const std::vector<Extent>& extents() const { return extents_; }
  // Of the block that holds `offset`, which is below the length.
  [[nodiscard]] size_t IndexAt(uint64_t offset) const;

  // Has `use` try one replica of a block after another until it succeeds, and asks for fresh locations when all have
  // failed. A replica for which it gives kChecksum is reported, and not tried again.
  Result<> TryReplicas(size_t index,
                       const std::function<Result<>(const wire::LocatedBlockProto&, const DataNode&)>& use);

 private:
  BlockMap(std::shared_ptr<Session> session, std::string path) : session_(std::move(session)), path_(std::move(path)) {}

  Result<> AddBlockBeingWritten(wire::LocatedBlockProto block);
  void ReportDamage(size_t index, const DataNode& node);
  Block BlockAt(size_t index);
  Result<> Relocate(size_t index);

  const std::shared_ptr<Session> session_;
  const std::string path_;
  bool is_open_ = false;
  std::vector<Extent> extents_;
  std::mutex mutex_;
  std::vector<Block> blocks_;
};

}  // namespace sengi::client
