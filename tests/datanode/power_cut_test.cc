#include <gtest/gtest.h>

#include <map>
#include <random>

#include "tests/datanode/store_fixture.h"

namespace sengi::datanode {
namespace {

// Does random things to a store and, between any two of its steps on the disk, checks what a power cut would leave
// against what had been promised by then.
class PowerCutRound {
 public:
  explicit PowerCutRound(uint32_t seed) : random_(seed) {}

  // Returns the first broken promise.
  std::string Run(bool skips_syncs) {
    disk_.skips_syncs = skips_syncs;
    store_ = ReplicaStore::Open(disk_, SystemClock(), {root_}, kOptions).value();
    Require(store_->folders().JoinCluster("CID-test"));
    disk_.before_each_step = [this] {
      if (Below(4) == 0) CutAndCheck();
    };
    for (int step = 0; step < 40 && fault_.empty(); ++step) Act();
    CutAndCheck();
    return fault_;
  }

 private:
  static constexpr FolderOptions kOptions{.segment_bytes = 4096};

  struct Block {
    uint64_t stamp = 1;
    std::string written;
    uint64_t promised_stamp = 0;
    size_t promised_bytes = 0;
    bool is_closed = false;
    ReplicaStore::Writer writer;
  };

  size_t Below(size_t limit) { return random_() % limit; }

  void Require(const Result<>& result) {
    if (!result && fault_.empty()) fault_ = Outcome(result);
  }

  void Act() {
    const uint64_t id = first_id_ + Below(3);
    Block& block = blocks_[id];
    if (!store_->table().Find(id)) {
      block.writer = store_->Create({id, block.stamp}, {}).value();
      return Write(block);
    }
    switch (Below(10)) {
      case 0:
        return Recover(id, block);
      case 1:
        return Require(store_->TidyLog(*store_->folders().folders().front()));
      case 2:
        return Reopen(id, block);
      case 3:
        return Below(3) == 0 ? DeleteOldest() : void();
      case 4:
      case 5:
        return block.writer ? Promise(block, block.writer->Sync(), false) : Reopen(id, block);
      case 6:
      case 7:
        return block.writer ? Promise(block, block.writer->Finalize(), true) : void();
      default:
        return block.writer ? Write(block) : void();
    }
  }

  void Write(Block& block) {
    const size_t offset = block.written.size() - (Below(2) == 0 ? block.written.size() % 512 : 0);
    block.written += Bytes(Below(12) == 0 ? 70'000 : 1 + Below(900), random_());
    Require(Append(*block.writer, offset, std::string_view(block.written).substr(offset)));
  }

  void Promise(Block& block, const Result<>& done, bool closes) {
    Require(done);
    block.promised_stamp = block.stamp;
    block.promised_bytes = block.written.size();
    block.is_closed = closes;
    if (closes) block.writer.reset();
  }

  // An append, with or without a new stamp, or a pipeline's recovery.
  void Reopen(uint64_t id, Block& block) {
    const Reopening reopening{{id, block.stamp},
                              block.stamp + (block.is_closed ? Below(2) : 1),
                              block.written.size(),
                              block.written.size(),
                              !block.is_closed};
    block.is_closed = false;
    block.writer = store_->Reopen(reopening).value();
    block.stamp = reopening.new_stamp;
    if (block.promised_stamp != 0) block.promised_stamp = block.stamp;
  }

  void Recover(uint64_t id, Block& block) {
    const size_t length = Below(block.written.size() + 1);
    block.promised_bytes = std::min(block.promised_bytes, length);
    block.is_closed = false;
    store_->Freeze(id, ++block.stamp);
    const Result<> finalized = store_->FinalizeFrozen(id, block.stamp, length);
    block.written.resize(length);
    Promise(block, finalized, true);
  }

  void DeleteOldest() {
    blocks_.erase(first_id_);
    Require(store_->Delete({first_id_++, UINT64_MAX}));
  }

  void CutAndCheck() {
    const TemporaryFolder image;
    disk_.CutPower(root_, image.path(), random_);
    FaultyDisk disk;
    const auto store = ReplicaStore::Open(disk, SystemClock(), {image.path()}, kOptions).value();
    for (const auto& [id, block] : blocks_) {
      const std::string_view fault = FaultIn(*store, id, block);
      if (fault_.empty() && !fault.empty()) fault_ = fmt::format("blk_{} {}", id, fault);
    }
  }

  static std::string_view FaultIn(ReplicaStore& store, uint64_t id, const Block& block) {
    const std::optional<Replica> replica = store.table().Find(id);
    if (!replica || replica->is_damaged) return block.promised_stamp == 0 ? "" : "is lost or damaged";
    const Result<std::string> contents = Contents(store, id);
    if (!contents || !block.written.starts_with(contents.value())) return "has wrong bytes";
    if (replica->length < block.promised_bytes) return "is too short";
    if (replica->stamp < block.promised_stamp) return "has an old stamp";
    return block.is_closed && !replica->is_finalized() ? "is open again" : "";
  }

  std::mt19937 random_;
  TemporaryFolder temporary_;
  std::filesystem::path root_ = std::filesystem::canonical(temporary_.path()) / "data";
  FaultyDisk disk_;
  std::unique_ptr<ReplicaStore> store_;
  std::map<uint64_t, Block> blocks_;
  uint64_t first_id_ = 1;
  std::string fault_;
};

// --gtest_random_seed=N tries other rounds.
TEST(PowerCut, LosesNothingThatWasClosedOrSynced) {
  const auto first = static_cast<uint32_t>(GTEST_FLAG_GET(random_seed)) * 1000;
  for (uint32_t seed = first; seed < first + 40; ++seed) {
    ASSERT_EQ(PowerCutRound(seed).Run(/*skips_syncs=*/false), "") << "in round " << seed;
  }
}

TEST(PowerCut, IsCheckedWellEnoughToCatchMissingSyncs) {
  EXPECT_TRUE(PowerCutRound(1).Run(/*skips_syncs=*/true).starts_with("blk_"));
}

}  // namespace
}  // namespace sengi::datanode
