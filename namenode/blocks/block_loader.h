#pragma once

#include <functional>
#include <semaphore>
#include <thread>

#include "namenode/blocks/block_map.h"
#include "namenode/store/database.h"
#include "namenode/store/worker.h"

namespace sengi::namenode {

// Fills the block map from its table on a thread of its own, while the NameNode already answers calls.
class BlockLoader {
 public:
  // `done` runs on the loop thread.
  BlockLoader(const Database& database, BlockMap& blocks, Poster post, std::function<void(Result<>)> done);

 private:
  Result<> Run(const Database& database, const std::stop_token& stop);
  void HandOver(std::vector<BlockRow> rows, const std::stop_token& stop);

  BlockMap& blocks_;
  Poster post_;
  std::counting_semaphore<> free_batches_{2};  // So the rows never pile up ahead of clients' calls.
  std::jthread thread_;
};

}  // namespace sengi::namenode
