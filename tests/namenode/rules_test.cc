#include "tests/namenode/test_namenode.h"

namespace sengi::namenode {
namespace {

using namespace std::chrono_literals;
using RulesTest = NameNodeTest;

std::string Repeated(std::string_view text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

TEST_F(RulesTest, PathsHaveApachesLimits) {
  Start();
  EXPECT_TRUE(nn.Mkdirs("/" + Repeated("n", 255)));
  EXPECT_EQ(CodeOf(nn.Mkdirs("/" + Repeated("n", 256))), Errc::kNameTooLong);
  EXPECT_TRUE(nn.Mkdirs(Repeated("/a", 1000)));
  EXPECT_EQ(CodeOf(nn.Mkdirs(Repeated("/a", 1001))), Errc::kIo);
  const std::string longest = Repeated("/" + Repeated("é", 99), 80);
  EXPECT_TRUE(nn.Mkdirs(longest));
  EXPECT_EQ(CodeOf(nn.Mkdirs(longest + "e")), Errc::kIo);
  for (const std::string& path : {"relative", "/a//b", "/a/./b", "/a/..", "/a:b"}) {
    EXPECT_EQ(CodeOf(nn.Mkdirs(path)), Errc::kInvalidPath) << path;
  }
  EXPECT_EQ(CodeOf(nn.Mkdirs("/.reserved/x")), Errc::kInvalidArgument);
}

TEST_F(RulesTest, ATreeMadeDeeperByRenamesCanBeDeleted) {
  Start();
  ASSERT_TRUE(nn.Mkdirs("/home", 0777));
  nn.user = "ann";
  const std::string deep = Repeated("/d", 900);
  ASSERT_TRUE(nn.Mkdirs("/home/0" + deep));
  for (int i = 1; i <= 3; ++i) {
    ASSERT_TRUE(nn.Mkdirs(fmt::format("/home/{}{}", i, deep)));
    ASSERT_TRUE(nn.Rename(fmt::format("/home/{}", i - 1), fmt::format("/home/{}{}/more", i, deep)));
  }
  ASSERT_TRUE(nn.Restart());
  EXPECT_TRUE(nn.Delete("/home/3").value());
  for (size_t cached = SIZE_MAX; cached > 3;) nn.Inside([&](State& state) { cached = state.space.cache().size(); });
}

TEST_F(RulesTest, DeletingATreeNeedsRightsOnEveryDirectoryWithEntries) {
  Start({{"sengi.namenode.cache.inodes", "16"}});
  ASSERT_TRUE(nn.Mkdirs("/top/tree", 0777));
  for (int i = 0; i < 50; ++i) ASSERT_TRUE(nn.Mkdirs(fmt::format("/top/tree/{}/inner", i), 0777));
  ASSERT_TRUE(nn.Mkdirs("/top/tree/30/inner/locked/entry", 0755));
  ASSERT_TRUE(nn.Restart());
  nn.user = "ann";
  EXPECT_EQ(nn.Delete("/top/tree").error().detail,
            R"(Permission denied: user=ann, access=ALL, inode="/top/tree/30/inner/locked":hdfs:supergroup:drwxr-xr-x)");
  nn.user = "hdfs";
  ASSERT_TRUE(nn.Delete("/top/tree/30/inner/locked/entry").value());
  nn.user = "ann";
  EXPECT_TRUE(nn.Delete("/top/tree").value());
}

TEST_F(RulesTest, AUserMayMakeTheirOwnHomeAndNoOther) {
  Start();
  nn.user = "ann";
  EXPECT_EQ(CodeOf(nn.Mkdirs("/user/bo")), Errc::kAccessDenied);
  EXPECT_EQ(CodeOf(nn.Create("/user/ann")), Errc::kAccessDenied);
  ASSERT_TRUE(nn.Mkdirs("/user/ann/work", 0777));
  EXPECT_EQ(nn.Stat("/user/ann").value()->owner(), "ann");
  EXPECT_NE(nn.Stat("/user").value()->owner(), "ann");
  EXPECT_EQ(CodeOf(nn.Mkdirs("/user/bo")), Errc::kAccessDenied);
}

TEST_F(RulesTest, TheSuperusersTrashDoesNotLockOthersOutOfTheirHomes) {
  Start();
  ASSERT_TRUE(nn.Mkdirs("/user/hdfs/.Trash", 0700));
  nn.user = "ann";
  EXPECT_TRUE(nn.Mkdirs("/user/ann"));
}

TEST_F(RulesTest, TheStickyBitGuardsAgainstRenamesOverAFile) {
  Start();
  ASSERT_TRUE(nn.Mkdirs("/drop", 01777));
  nn.user = "ann";
  ASSERT_TRUE(nn.Create("/drop/anns"));
  nn.user = "bo";
  ASSERT_TRUE(nn.Create("/drop/bos"));
  EXPECT_EQ(CodeOf(nn.Rename("/drop/bos", "/drop/anns")), Errc::kAccessDenied);
}

TEST_F(RulesTest, TrashBecomesACheckpointAndThenGoes) {
  Start({{"fs.trash.interval", "10s"}});
  ASSERT_TRUE(nn.Mkdirs("/user/ann/.Trash/Current/old"));
  ASSERT_TRUE(nn.Mkdirs("/user/ann/.Trash/mine"));
  nn.Pass(13s);
  const std::vector<std::string> names = nn.List("/user/ann/.Trash");
  ASSERT_EQ(names.size(), 2);
  EXPECT_TRUE(nn.Stat("/user/ann/.Trash/" + names[0] + "/old").value());
  EXPECT_EQ(names[0].size(), 12);
  nn.Pass(21s);
  EXPECT_EQ(nn.List("/user/ann/.Trash"), std::vector<std::string>{"mine"});
}

}  // namespace
}  // namespace sengi::namenode
