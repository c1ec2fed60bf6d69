#include <gtest/gtest.h>

#include <fstream>

#include "tests/datanode/store_fixture.h"

namespace sengi::datanode {
namespace {

namespace fs = std::filesystem;

class FolderSetTest : public StoreTest {
 protected:
  FolderSetTest() {
    roots_.push_back(temporary_.path() / "second");
    Restart();
    EXPECT_TRUE(Put(*store_, {1, 1}, Bytes(kLarge)));
    EXPECT_TRUE(Put(*store_, {2, 1}, Bytes(kLarge)));
  }

  Result<std::unique_ptr<ReplicaStore>> Open(const std::vector<fs::path>& roots) {
    return ReplicaStore::Open(disk_, clock_, roots);
  }
};

TEST_F(FolderSetTest, SpreadsReplicasAndCountsOneDiskOnce) {
  EXPECT_NE(Find(1).folder, Find(2).folder);
  EXPECT_EQ(store_->folders().Totals().capacity_bytes, 256 << 20);
}

TEST_F(FolderSetTest, RefusesAFolderInUse) { EXPECT_TRUE(FailsWith(Open(roots_), "in use by another daemon")); }

TEST_F(FolderSetTest, RefusesAnotherDataNodesFolder) {
  const fs::path other = temporary_.path() / "other";
  ASSERT_TRUE(Open({other}).value()->folders().JoinCluster("CID-test"));
  store_.reset();
  EXPECT_TRUE(FailsWith(Open({roots_[0], other}), "different DataNodes"));
}

TEST_F(FolderSetTest, RefusesALaterLayoutAndAFolderThatLostItsLabel) {
  store_.reset();
  std::ofstream(roots_[0] / "VERSION") << "sengiDataNodeLayout=2\n";
  EXPECT_TRUE(FailsWith(Open(roots_), "has layout 2"));
  fs::remove(roots_[0] / "VERSION");
  EXPECT_TRUE(FailsWith(Open({roots_[0]}), "lost its VERSION"));
}

TEST_F(FolderSetTest, AdoptsAnEmptyMountPointOnlyWhenTold) {
  store_.reset();
  fs::remove_all(roots_[1]);
  for (int start = 0; start < 2; ++start) {
    Restart();
    EXPECT_EQ(store_->folders().Totals().failed_folders, 1);
  }
  std::ofstream(roots_[1] / "ADOPT") << "";
  Restart();
  EXPECT_EQ(store_->folders().folders().size(), 2);
}

TEST_F(FolderSetTest, AFolderThatGoesAwayLosesNothingWhenItComesBack) {
  const fs::path root = Find(1).folder->root();
  fs::rename(root, temporary_.path() / "away");
  EXPECT_FALSE(store_->Verify(1).has_value());
  EXPECT_FALSE(store_->table().Find(1));
  EXPECT_EQ(store_->folders().Totals().presence_changes, 1);
  EXPECT_EQ(Outcome(Put(*store_, {3, 1}, "elsewhere")), "ok");

  fs::rename(temporary_.path() / "away", root);
  for (const auto& folder : store_->folders().folders()) folder->Probe();
  EXPECT_TRUE(store_->Verify(1).value());
}

TEST_F(FolderSetTest, AHungFolderTakesNoNewReplica) {
  const DataFolder::Activity stuck(folder());
  clock_.elapsed += std::chrono::minutes(1);
  EXPECT_EQ(store_->folders().Totals().failed_folders, 1);
  for (int turn = 0; turn < 2; ++turn) EXPECT_NE(store_->folders().ChooseForWriting().value(), &folder());
}

TEST_F(FolderSetTest, WorksThroughASymbolicLink) {
  fs::create_directory_symlink(roots_[0], temporary_.path() / "link");
  roots_[0] = temporary_.path() / "link";
  Restart();
  folder().Probe();
  EXPECT_TRUE(store_->Verify(1).value() && store_->Verify(2).value());
}

}  // namespace
}  // namespace sengi::datanode
