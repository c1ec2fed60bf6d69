#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "client/hdfs/session.h"

namespace sengi::client {

// The NameNode's side of a file that this client is writing: each method is one call, made until it has an answer.
// The locations that they return come with a storage each.
struct OpenFileHandle {
  using Block = wire::ExtendedBlockProto;
  using Located = wire::LocatedBlockProto;

  std::shared_ptr<Session> session;
  std::string path;  // As it was at the opening. The NameNode goes by the id.
  uint64_t id = 0;
  uint64_t block_size = 0;
  int replication = 0;
  bool lazy_persist = false;

  [[nodiscard]] Result<Located> AddBlock(const std::optional<Block>& previous,
                                         const std::vector<DataNode>& excluded) const;
  [[nodiscard]] Result<> AbandonBlock(const Block& block) const;
  // The block's locations and, if there is one to spare, another.
  [[nodiscard]] Result<Located> AddDataNode(const Located& block, const std::vector<DataNode>& excluded) const;
  // Changes nothing yet. The answer has the stamp and a token for it.
  [[nodiscard]] Result<Located> NewStamp(const Block& block) const;
  [[nodiscard]] Result<> UpdatePipeline(const Block& old_block, const Located& new_block) const;
  // Makes the list of blocks durable and, if it is given, the last one's length.
  [[nodiscard]] Result<> Fsync(std::optional<uint64_t> last_block_length) const;
  [[nodiscard]] Result<> Complete(const std::optional<Block>& last) const;
};

}  // namespace sengi::client
