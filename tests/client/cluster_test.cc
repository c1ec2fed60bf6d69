// What only a cluster does.
#include <thread>

#include "base/endian.h"
#include "client/admin.h"
#include "tests/client/file_system_fixture.h"

namespace sengi::client {
namespace {

class OnCluster : public FileSystemFixture {
 protected:
  void AwaitClosed(const std::string& path) {
    for (int tries = 0; !Must(fs_->IsFileClosed(path)); ++tries) {
      ASSERT_LT(tries, 3000) << path << " stays open";
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Cluster, OnCluster, testing::ValuesIn(ClusterUnderTest()));
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(OnCluster);

TEST_P(OnCluster, ManyThreadsShareOneClient) {
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 16; ++thread) {
    threads.emplace_back([&, thread] {
      for (int i = 0; i < 10; ++i) {
        const std::string path = At(fmt::format("{}-{}", thread, i));
        Must(fs_->WriteFile(path, path));
        EXPECT_EQ(Must(fs_->ReadFile(path)), path);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(Must(fs_->List(At(""))).size(), 160);
}

TEST_P(OnCluster, ReadsEveryKindOfChecksum) {
  const std::string bytes = RandomBytes(300'001);
  for (const char* definition : {"dfs.checksum.type=CRC32", "dfs.checksum.type=NULL", "dfs.bytes-per-checksum=131072",
                                 "dfs.client-write-packet-size=1000"}) {
    Must(Connect({definition})->WriteFile(At("f"), bytes, {.overwrite = true}));
    EXPECT_TRUE(Must(fs_->ReadFile(At("f"))) == bytes) << definition;
    std::string piece(10, '\0');
    Must(Must(fs_->Open(At("f"), {.verify_checksums = false}))->ReadAt(200'003, piece));
    EXPECT_EQ(piece, bytes.substr(200'003, 10)) << definition;
  }
}

TEST_P(OnCluster, TheCompositeChecksumIsTheCrcOfAnyPrefix) {
  const std::string bytes = RandomBytes((2 * kBlockBytes) + 777);
  Must(fs_->WriteFile(At("f"), bytes));
  const auto composite = Connect({"dfs.checksum.combine.mode=COMPOSITE_CRC"});
  for (const uint64_t length : {uint64_t{100}, kBlockBytes, kBlockBytes + 513, UINT64_MAX}) {
    FileChecksum expected{"COMPOSITE-CRC32C"};
    AppendBigEndian(expected.bytes, Crc(ChecksumType::kCrc32c, bytes.substr(0, length)));
    EXPECT_EQ(Must(composite->Checksum(At("f"), length)), expected) << length;
  }
}

TEST_P(OnCluster, ConcatAndTruncateLeaveShortBlocksThatStillRead) {
  std::string model = RandomBytes(1000);
  Must(fs_->WriteFile(At("a"), model));
  Must(fs_->WriteFile(At("b"), RandomBytes(kBlockBytes + 3000, 2)));
  Must(fs_->Concat(At("a"), std::vector{At("b")}));
  model += RandomBytes(kBlockBytes + 3000, 2);
  EXPECT_EQ(Must(fs_->BlockLocations(At("a"), 0, UINT64_MAX)).at(1).offset, 1000);

  model.resize(model.size() - 1234);
  EXPECT_FALSE(Must(fs_->Truncate(At("a"), model.size())));
  AwaitClosed(At("a"));
  const auto writer = Must(fs_->Append(At("a")));
  Must(writer->Write(RandomBytes(5000, 3)));
  Must(writer->Close());
  EXPECT_TRUE(Must(fs_->ReadFile(At("a"))) == model + RandomBytes(5000, 3));
}

TEST_P(OnCluster, RecoveringALeaseKeepsWhatWasFlushedAndStopsTheWriter) {
  const auto other = Connect();
  const auto writer = Must(other->Create(At("f")));
  Must(writer->Write("flushed"));
  Must(writer->Flush());
  EXPECT_EQ(CodeOf(fs_->Append(At("f"))), Errc::kAlreadyBeingCreated);
  EXPECT_EQ(Must(Must(fs_->Administer())->OpenFiles(At(""))).at(0).path, At("f"));
  Must(fs_->RecoverLease(At("f")));
  AwaitClosed(At("f"));
  Must(writer->Write("late"));
  EXPECT_FALSE(writer->Close());
  EXPECT_EQ(Must(fs_->ReadFile(At("f"))), "flushed");
}

TEST_P(OnCluster, AWriterFollowsItsFileThroughARename) {
  const auto writer = Must(fs_->Create(At("f")));
  Must(fs_->Rename(At("f"), At("g")));
  Must(writer->Write("text"));
  Must(writer->Close());
  EXPECT_EQ(Must(fs_->ReadFile(fmt::format("/.reserved/.inodes/{}", writer->FileId()))), "text");
}

TEST_P(OnCluster, KeepsAclsAndExtendedAttributes) {
  const std::vector<AclEntry> entries{{.type = AclEntry::Type::kUser, .name = "ann", .permissions = 6}};
  Must(fs_->ChangeAcl(At(""), AclChange::kModify, entries));
  EXPECT_EQ(Must(fs_->GetAcl(At(""))).entries.at(0), entries[0]);
  EXPECT_TRUE(Must(fs_->Stat(At(""))).has_acl);
  Must(fs_->ChangeAcl(At(""), AclChange::kRemoveAll));
  EXPECT_TRUE(Must(fs_->GetAcl(At(""))).entries.empty());

  Must(fs_->SetXattr(At(""), {"user.a", "1"}));
  EXPECT_FALSE(fs_->SetXattr(At(""), {"user.a", "2"}, XattrMode::kCreate));
  EXPECT_EQ(CodeOf(fs_->SetXattr(At(""), {"a", "2"})), Errc::kInvalidArgument);
  EXPECT_EQ(Must(fs_->GetXattrs(At(""))).at(0).value, "1");
  EXPECT_EQ(Must(fs_->ListXattrs(At(""))), std::vector<std::string>{"user.a"});
  Must(fs_->RemoveXattr(At(""), "user.a"));
  EXPECT_TRUE(Must(fs_->ListXattrs(At(""))).empty());
}

TEST_P(OnCluster, ObeysQuotas) {
  Must(fs_->SetQuota(At(""), 2, 100));
  EXPECT_EQ(CodeOf(fs_->WriteFile(At("f"), "x")), Errc::kSpaceQuotaExceeded);
  EXPECT_EQ(CodeOf(fs_->Mkdirs(At("d"))), Errc::kNameQuotaExceeded);
  Must(fs_->SetQuota(At(""), kKeepQuota, kNoQuota));
  const QuotaUsage usage = Must(fs_->GetQuotaUsage(At("")));
  EXPECT_EQ(std::tuple(usage.names, usage.name_quota, usage.space_quota), std::tuple(2U, 2, kNoQuota));
}

TEST_P(OnCluster, DescribesItself) {
  Admin& admin = *Must(fs_->Administer());
  EXPECT_GT(Must(admin.DataNodes(DataNodeFilter::kLive)).at(0).capacity, 0);
  EXPECT_FALSE(Must(admin.SafeMode(SafeModeAction::kGet)));
  EXPECT_EQ(Must(admin.ReplicatedBlockHealth()).missing, 0);
  EXPECT_TRUE(Must(admin.CorruptFiles("/")).empty());
  EXPECT_GT(Must(fs_->Status()).capacity, 0);
  EXPECT_EQ(Must(fs_->Defaults()).checksums, ChunkChecksums{});
  EXPECT_EQ(Must(fs_->GetStoragePolicy(At(""))).name, "HOT");
}

TEST_P(OnCluster, MakesTheHomeForTheFirstRelativePathOnly) {
  Config config;
  config.Set("fs.defaultFS", GetParam());
  config.Set("dfs.user.home.dir.prefix", At("homes"));
  Context context(config);
  Must(context.Resolve("/absolute"));
  EXPECT_EQ(CodeOf(fs_->Stat(At("homes"))), Errc::kNotFound);
  const Location file = Must(context.Resolve("f"));
  EXPECT_EQ(file.path, At("homes/" + context.user() + "/f"));
  EXPECT_TRUE(Must(fs_->Stat(file.Parent().path)).IsDirectory());
}

}  // namespace
}  // namespace sengi::client
