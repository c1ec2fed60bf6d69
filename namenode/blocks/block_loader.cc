#include "namenode/blocks/block_loader.h"

namespace sengi::namenode {
namespace {

constexpr size_t kRowsPerBatch = 32768;

}  // namespace

BlockLoader::BlockLoader(const Database& database, BlockMap& blocks, Poster post, std::function<void(Result<>)> done)
    : blocks_(blocks), post_(std::move(post)) {
  thread_ = std::jthread([this, &database, done = std::move(done)](const std::stop_token& stop) {
    post_([this, done, loaded = Run(database, stop)] {
      if (loaded) blocks_.FinishLoading();
      done(loaded);
    });
  });
}

Result<> BlockLoader::Run(const Database& database, const std::stop_token& stop) {
  std::vector<BlockRow> rows;
  Result<> decoded = Ok();
  BOOST_OUTCOME_TRY(database.Scan(Table::kBlocks, [&](std::string_view key, std::string_view value) {
    const Result<BlockRow> row = BlockRow::Decode(key, value);
    if (!row) {
      decoded = row.error();
      return false;
    }
    rows.push_back(row.value());
    if (rows.size() == kRowsPerBatch) HandOver(std::exchange(rows, {}), stop);
    return !stop.stop_requested();
  }));
  HandOver(std::move(rows), stop);
  return decoded;
}

void BlockLoader::HandOver(std::vector<BlockRow> rows, const std::stop_token& stop) {
  while (!free_batches_.try_acquire_for(std::chrono::milliseconds(20))) {
    if (stop.stop_requested()) return;
  }
  post_([this, rows = std::move(rows)] {
    blocks_.AddStored(rows);
    free_batches_.release();
  });
}

}  // namespace sengi::namenode
