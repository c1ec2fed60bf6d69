#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <sys/resource.h>

#include "tests/datanode/store_fixture.h"

namespace sengi::datanode {
namespace {

// Each test runs on a packed replica and on a plain one.
class ReplicaStoreTest : public StoreTest, public testing::WithParamInterface<size_t> {
 protected:
  ReplicaStore::Writer Begin(BlockVersion block) {
    ReplicaStore::Writer writer = store_->Create(block, {}).value();
    EXPECT_EQ(Outcome(Append(*writer, 0, data_)), "ok");
    return writer;
  }

  const std::string data_ = Bytes(GetParam());
  const uint64_t size_ = GetParam();
};
INSTANTIATE_TEST_SUITE_P(Sizes, ReplicaStoreTest, testing::Values(1000, 100'000));

TEST_P(ReplicaStoreTest, KeepsAFinalizedReplicaAndAnnouncesItOnce) {
  ASSERT_EQ(Outcome(Put(*store_, {7, 3}, data_)), "ok");
  EXPECT_EQ(announced_, std::vector<uint64_t>{7});
  EXPECT_EQ(Find(7).placement, size_ == kSmall ? Placement::kPacked : Placement::kPlain);
  Restart();
  EXPECT_EQ(Contents(*store_, 7).value(), data_);
  EXPECT_TRUE(Find(7).is_finalized());
  EXPECT_EQ(store_->table().used_bytes(), size_);
  EXPECT_TRUE(store_->Read({7, 2}));
  EXPECT_TRUE(FailsWith(store_->Read({7, 4}), "older stamp 3"));
  EXPECT_TRUE(FailsWith(store_->Create({7, 4}, {}), "already exists"));
}

TEST_P(ReplicaStoreTest, FindsWhatAKilledProcessHadWritten) {
  Begin({7, 3});
  Restart();
  EXPECT_EQ(Find(7).state, ReplicaState::kInterrupted);
  EXPECT_EQ(Contents(*store_, 7).value(), data_);
}

TEST_P(ReplicaStoreTest, ShowsAReaderOneMomentOfAGrowingReplica) {
  const auto writer = Begin({7, 3});
  const ReplicaReader reader = store_->Read({7, 3}).value();
  ASSERT_TRUE(Append(*writer, size_, "more"));
  ASSERT_TRUE(store_->Delete({7, 3}));
  EXPECT_EQ(reader.replica().length, size_);
  EXPECT_EQ(Outcome(reader.ReadChecked(0, size_, [](auto&&...) { return Ok(); })), "ok");
}

TEST_P(ReplicaStoreTest, RefusesAGap) {
  EXPECT_TRUE(FailsWith(Append(*Begin({7, 3}), size_ + 1, "x"), "A packet starts at"));
}

TEST_P(ReplicaStoreTest, AppendsOnlyToAFinalizedReplicaOfTheRightLengthAndStamp) {
  const auto first = Begin({7, 3});
  EXPECT_TRUE(FailsWith(store_->Reopen({{7, 3}, 4, size_, size_}), "not finalized"));
  ASSERT_TRUE(first->Finalize());
  EXPECT_TRUE(FailsWith(store_->Reopen({{7, 3}, 4, size_ + 1, size_ + 1}), "bytes"));
  EXPECT_TRUE(FailsWith(store_->Reopen({{7, 2}, 4, size_, size_}), "has stamp 3"));
  EXPECT_TRUE(FailsWith(store_->Reopen({{7, 3}, 2, size_, size_}), "has stamp 3"));
  const auto writer = store_->Reopen({{7, 3}, 3, size_, size_}).value();
  ASSERT_TRUE(Append(*writer, size_, "tail", {ChecksumType::kCrc32}));
  ASSERT_TRUE(writer->Finalize());
  Restart();
  EXPECT_EQ(Contents(*store_, 7).value(), data_ + "tail");
}

TEST_P(ReplicaStoreTest, ARecoveredPipelineStopsTheOldWriter) {
  const auto old_writer = Begin({7, 3});
  const auto writer = store_->Reopen({{7, 3}, 4, 0, size_, true}).value();
  EXPECT_FALSE(Append(*old_writer, size_, "late"));
  EXPECT_FALSE(old_writer->Acknowledge(size_));
  EXPECT_FALSE(old_writer->Finalize());
  ASSERT_TRUE(Append(*writer, 0, data_ + "new"));
  EXPECT_EQ(Contents(*store_, 7).value(), data_ + "new");
  EXPECT_EQ(Find(7).stamp, 4);
}

TEST_P(ReplicaStoreTest, BlockRecoveryFencesWritersAndObeysOnlyTheNewestFreeze) {
  const auto writer = Begin({7, 3});
  EXPECT_EQ(store_->Freeze(7, 5).value_or(Replica{}).length, size_);
  EXPECT_FALSE(writer->Acknowledge(size_));
  EXPECT_TRUE(FailsWith(store_->Reopen({{7, 3}, 4, 0, size_, true}), "being recovered"));
  store_->Freeze(7, 6);
  EXPECT_FALSE(store_->FinalizeFrozen(7, 5, 700));
  EXPECT_FALSE(store_->FinalizeFrozen(7, 6, size_ + 1));
  ASSERT_EQ(Outcome(store_->FinalizeFrozen(7, 6, 700)), "ok");
  Restart();
  EXPECT_EQ(Contents(*store_, 7).value(), data_.substr(0, 700));
  EXPECT_EQ(Find(7).stamp, 6);

  EXPECT_FALSE(store_->Freeze(8, 5));
  EXPECT_TRUE(FailsWith(store_->Create({8, 3}, {}), "being recovered"));
}

TEST_P(ReplicaStoreTest, ALateDeleteSparesANewerReplica) {
  ASSERT_TRUE(Put(*store_, {7, 3}, data_));
  ASSERT_TRUE(store_->Delete({7, 2}));
  EXPECT_TRUE(store_->table().Find(7));
  ASSERT_TRUE(store_->Delete({7, 3}));
  Restart();
  EXPECT_FALSE(store_->table().Find(7));
}

TEST_P(ReplicaStoreTest, ACopyReplacesADamagedReplicaOnlyOnceItIsWhole) {
  ASSERT_TRUE(Put(*store_, {7, 3}, data_));
  EXPECT_TRUE(store_->Verify(7).value());
  FlipByte(*store_, 7, 600);
  EXPECT_FALSE(store_->Verify(7).value());
  for (const bool is_installed : {false, true}) {
    EXPECT_TRUE(Find(7).is_damaged);
    const auto copy = store_->CreateCopy({7, 3}, {}).value();
    ASSERT_TRUE(Append(*copy, 0, data_));
    if (is_installed) ASSERT_EQ(Outcome(copy->Install(ReplicaState::kFinalized)), "ok");
  }
  Restart();
  EXPECT_EQ(Contents(*store_, 7).value(), data_);
}

TEST_P(ReplicaStoreTest, AStaleCopyDoesNotReplaceASoundReplica) {
  ASSERT_TRUE(Put(*store_, {7, 3}, data_));
  const auto copy = store_->CreateCopy({7, 3}, {}).value();
  ASSERT_TRUE(Append(*copy, 0, data_.substr(0, size_ - 1)));
  EXPECT_TRUE(FailsWith(copy->Install(ReplicaState::kFinalized), "newer replica"));
}

TEST_P(ReplicaStoreTest, NeverTrustsASecondSync) {
  const auto writer = Begin({7, 3});
  disk_.sync_error = ErrorFromErrno(EIO);
  EXPECT_FALSE(writer->Finalize());
  disk_.sync_error.reset();
  EXPECT_FALSE(writer->Finalize());
  EXPECT_FALSE(Find(7).is_finalized());
  EXPECT_FALSE(store_->Reopen({{7, 3}, 4, size_, size_, true}));

  EXPECT_TRUE(FailsWith(store_->Create({8, 3}, {}), "failing"));
  folder().Probe();
  EXPECT_EQ(Outcome(Put(*store_, {8, 3}, data_)), "ok");
}

TEST_P(ReplicaStoreTest, SaysThatTheDiskIsFullAndGoesOnOnceItIsNot) {
  ASSERT_TRUE(Put(*store_, {7, 3}, data_));
  const auto writer = store_->Create({8, 3}, {}).value();
  disk_.available_bytes = 8 << 20;
  disk_.write_error = ErrorFromErrno(ENOSPC);
  EXPECT_TRUE(FailsWith(Append(*writer, 0, data_), "is full"));
  EXPECT_TRUE(FailsWith(store_->Create({9, 3}, {}), "is full"));
  EXPECT_EQ(store_->folders().Totals().room_bytes, 0);
  EXPECT_EQ(Contents(*store_, 7).value(), data_);
  EXPECT_TRUE(store_->Delete({7, 3}));

  disk_.available_bytes = 200 << 20;
  disk_.write_error.reset();
  EXPECT_EQ(Outcome(Put(*store_, {9, 3}, data_)), "ok");
}

// Packets may overlap what is stored, start in mid-chunk, and use other checksums than the replica's.
RC_GTEST_FIXTURE_PROP(StoreTest, StoresAnySequenceOfPackets, ()) {
  const auto some_checksums = [] {
    return ChunkChecksums{*rc::gen::element(ChecksumType::kNone, ChecksumType::kCrc32, ChecksumType::kCrc32c),
                          *rc::gen::element(1U, 7U, 512U)};
  };
  const ChunkChecksums checksums = some_checksums();
  const auto writer = store_->Create({7, 3}, checksums).value();
  const std::string data = Bytes(*rc::gen::inRange<size_t>(1, 4000));
  while (writer->length() < data.size()) {
    const size_t offset = writer->length() - *rc::gen::inRange<size_t>(0, writer->length() + 1);
    const size_t end = *rc::gen::inRange<size_t>(writer->length() + 1, data.size() + 1);
    const ChunkChecksums sent = *rc::gen::arbitrary<bool>() ? checksums : some_checksums();
    RC_ASSERT(Outcome(Append(*writer, offset, data.substr(offset, end - offset), sent)) == "ok");
    RC_ASSERT(Contents(*store_, 7).value() == data.substr(0, end));
  }
}

TEST_F(StoreTest, KeepsTheVerifiedPrefixOfATornReplica) {
  const std::string data = Bytes(kLarge);
  ASSERT_TRUE(Append(*store_->Create({7, 3}, {}).value(), 0, data));
  std::filesystem::resize_file(FilesEndingIn("blk_7").front(), 80'000);
  Restart();
  EXPECT_EQ(Contents(*store_, 7).value(), data.substr(0, 80'000 / 512 * 512));
  std::filesystem::resize_file(FilesEndingIn(".meta").front(), ChecksumHeader::kBytes + 4 * 10 + 2);
  Restart();
  EXPECT_EQ(Contents(*store_, 7).value(), data.substr(0, 5120));
}

TEST_F(StoreTest, DropsOlderChecksumFilesThatACrashBroughtBack) {
  ASSERT_TRUE(Put(*store_, {7, 9}, Bytes(kLarge)));
  for (Replica older = Find(7); --older.stamp > 0;) {
    std::filesystem::copy_file(folder().files().ChecksumPath(Find(7)), folder().files().ChecksumPath(older));
  }
  Restart();
  EXPECT_TRUE(store_->Verify(7).value());
  EXPECT_EQ(Find(7).stamp, 9);
  EXPECT_EQ(FilesEndingIn(".meta").size(), 1);
}

TEST_F(StoreTest, ALackOfDescriptorsDamagesNothing) {
  const auto writer = store_->Create({7, 3}, {}).value();
  ASSERT_TRUE(Append(*writer, 0, Bytes(kLarge)));
  rlimit usual{};
  ASSERT_EQ(::getrlimit(RLIMIT_NOFILE, &usual), 0);
  disk_.skips_syncs = true;  // Noting one would take a descriptor.
  const rlimit none{0, usual.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &none);
  const Result<> closed = writer->Finalize();
  ::setrlimit(RLIMIT_NOFILE, &usual);
  EXPECT_TRUE(FailsWith(closed, "Too many open files"));
  EXPECT_FALSE(Find(7).is_finalized());
  EXPECT_EQ(Outcome(store_->Reopen({{7, 3}, 4, kLarge, kLarge, true, true}).value()->Finalize()), "ok");
}

TEST_F(StoreTest, NoticesSwappedShortenedAndMissingFiles) {
  for (const uint64_t id : {1, 2, 3, 4}) ASSERT_TRUE(Put(*store_, {id, 3}, Bytes(kLarge)));
  std::filesystem::copy_file(folder().files().ChecksumPath(Find(4)), folder().files().ChecksumPath(Find(1)),
                             std::filesystem::copy_options::overwrite_existing);
  std::filesystem::resize_file(folder().files().DataPath(Find(2)), kLarge - 1);
  std::filesystem::remove(folder().files().DataPath(Find(3)));
  for (const uint64_t id : {1, 2, 3, 4}) EXPECT_EQ(store_->Verify(id).value(), id == 4) << id;
}

}  // namespace
}  // namespace sengi::datanode
