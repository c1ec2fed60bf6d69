#include <gtest/gtest.h>

#include "datanode/upkeep/history_witness.h"
#include "datanode/upkeep/quarantine.h"
#include "datanode/upkeep/scanner.h"
#include "tests/datanode/store_fixture.h"

namespace sengi::datanode {
namespace {

using namespace std::chrono_literals;
using UpkeepTest = StoreTest;

TEST_F(UpkeepTest, QuarantineDeletesOnlyWhatIsStillHeldAtItsFirstDeadline) {
  for (const uint64_t id : {1, 2}) ASSERT_TRUE(Put(*store_, {id, 5}, "data"));
  {
    Quarantine quarantine(*store_, clock_, 10h);
    quarantine.Hold({1, 4});
    EXPECT_FALSE(quarantine.Holds(1));
    for (const uint64_t id : {1, 2}) quarantine.Hold({id, 5});
    ASSERT_TRUE(quarantine.Sweep());
  }
  clock_.elapsed += 9h;
  Restart();
  Quarantine quarantine(*store_, clock_, 10h);
  quarantine.Hold({1, 5});
  ASSERT_TRUE(quarantine.Sweep());
  EXPECT_EQ(store_->table().size(), 2);
  clock_.elapsed += 1h;
  ASSERT_TRUE(quarantine.Sweep());
  EXPECT_FALSE(store_->table().Find(1));
  EXPECT_TRUE(store_->table().Find(2));
}

TEST_F(UpkeepTest, TheScannerKeepsToItsRateAndPeriod) {
  for (const uint64_t id : {1, 2}) ASSERT_TRUE(Put(*store_, {id, 5}, Bytes(kLarge)));
  FlipByte(*store_, 2, kLarge - 1);
  Scanner scanner(*store_, clock_, {.period = 1h, .bytes_per_second = kLarge / 10});
  const auto run_for = [&](std::chrono::seconds time) {
    for (; time > 0s; --time, clock_.elapsed += 1s) scanner.Step();
  };
  run_for(9s);
  EXPECT_FALSE(Find(2).is_damaged);
  run_for(30s);
  EXPECT_TRUE(Find(2).is_damaged);

  FlipByte(*store_, 1, 0);
  run_for(50min);
  EXPECT_FALSE(Find(1).is_damaged);
  run_for(10min);
  EXPECT_TRUE(Find(1).is_damaged);
}

TEST_F(UpkeepTest, DamageIsFoundAgainAfterARestart) {
  ASSERT_TRUE(Put(*store_, {1, 5}, Bytes(kLarge)));
  FlipByte(*store_, 1, 0);
  {
    Scanner scanner(*store_, clock_, {});
    scanner.Suspect(1);
    while (scanner.Step() == 0s) continue;
  }
  Restart();
  Scanner(*store_, clock_, {}).Step();
  EXPECT_TRUE(Find(1).is_damaged);
}

TEST_F(UpkeepTest, TheHistoryMarkBelongsToOneCluster) {
  HistoryWitness witness(store_->folders());
  EXPECT_EQ(witness.NewestIn("CID-test"), HistoryMark());
  witness.Note({3, 40});
  ASSERT_TRUE(witness.Save());
  EXPECT_EQ(HistoryWitness(store_->folders()).NewestIn("CID-test"), (HistoryMark{3, 40}));
  EXPECT_EQ(witness.NewestIn("CID-other"), HistoryMark());
}

// The sample was written by the first release, and must stay readable. It is never to be regenerated.
TEST_F(UpkeepTest, OpensAStoredFolderOfLayout1) {
  roots_ = {temporary_.path() / "sample"};
  std::filesystem::copy(std::filesystem::path(SENGI_DATANODE_SAMPLES) / "layout1", roots_[0],
                        std::filesystem::copy_options::recursive);
  Restart();
  EXPECT_EQ(store_->folders().label().datanode_uuid, "00000000-0000-4000-8000-000000000001");
  const struct {
    uint32_t id;
    size_t length;
    Placement placement;
    ReplicaState state;
  } stored[] = {{1, 600, Placement::kPacked, ReplicaState::kFinalized},  // Indexed.
                {3, 700, Placement::kPlain, ReplicaState::kFinalized},
                {4, 800, Placement::kPlain, ReplicaState::kInterrupted},
                {5, 900, Placement::kPacked, ReplicaState::kFinalized},  // Scanned.
                {6, 100, Placement::kPacked, ReplicaState::kInterrupted}};
  EXPECT_EQ(store_->table().size(), std::size(stored));  // Block 2 has a tombstone.
  for (const auto& [id, length, placement, state] : stored) {
    EXPECT_EQ(Contents(*store_, id).value(), Bytes(length, id));
    EXPECT_EQ(std::tuple(Find(id).stamp, Find(id).placement, Find(id).state), std::tuple(1000 + id, placement, state));
  }
  EXPECT_EQ(HistoryWitness(store_->folders()).NewestIn("CID-test"), (HistoryMark{3, 40}));

  FlipByte(*store_, 3, 0);
  Scanner(*store_, clock_, {}).Step();
  EXPECT_TRUE(Find(3).is_damaged);  // The scanner's file names it.

  Quarantine quarantine(*store_, clock_, 100h);
  quarantine.Hold({1, 1001});
  clock_.elapsed += 10h;  // The stored deadline.
  ASSERT_TRUE(quarantine.Sweep());
  EXPECT_FALSE(store_->table().Find(1));
}

}  // namespace
}  // namespace sengi::datanode
