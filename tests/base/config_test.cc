#include "base/config.h"

#include <gtest/gtest.h>

#include "base/address.h"
#include "base/file.h"
#include "tests/support/temporary_folder.h"

namespace sengi {
namespace {

using namespace std::chrono_literals;

class ConfigTest : public testing::Test {
 protected:
  void Write(const char* name, std::string_view text) { ASSERT_TRUE(ReplaceFileDurably(folder_.path() / name, text)); }
  Result<Config> Load() { return Config::Load(folder_.path()); }

  TemporaryFolder folder_;
};

TEST_F(ConfigTest, LaterFilesWinUnlessTheKeyIsFinal) {
  Write("core-site.xml", R"(<configuration><property name="a" value="1"/>
      <property><name> b </name><value>1</value><final>true</final></property></configuration>)");
  Write("hdfs-site.xml",
        R"(<configuration><property name="a" value="2"/><property name="b" value="2"/></configuration>)");
  const Config config = Load().value();
  EXPECT_EQ(config.Text("a"), "2");
  EXPECT_EQ(config.Text("b"), "1");
}

TEST_F(ConfigTest, NamesTheLineOfBrokenXml) {
  Write("core-site.xml", "<configuration>\n<property>\n</configuration>");
  EXPECT_NE(Load().error().detail.find("core-site.xml:3: "), std::string::npos);
}

TEST_F(ConfigTest, RefusesAPropertyOutsideTheConfiguration) {
  Write("core-site.xml", R"(<configuration/><property name="a" value="1"/>)");
  EXPECT_TRUE(Load().error().detail.ends_with("<property> must be inside <configuration>"));
}

TEST_F(ConfigTest, FollowsIncludesButNotForEver) {
  Write("more.xml", R"(<configuration><property name="a" value="1"/></configuration>)");
  Write("core-site.xml", R"(<configuration><xi:include href="more.xml"/></configuration>)");
  EXPECT_EQ(Load().value().Text("a"), "1");
  Write("more.xml", R"(<configuration><xi:include href="more.xml"/></configuration>)");
  EXPECT_TRUE(Load().error().detail.ends_with("includes nest more than 8 deep"));
}

TEST(Config, ReplacesVariables) {
  Config config;
  config.Set("hadoop.tmp.dir", "/srv/${env.SENGI_NEVER_SET:-x}");
  config.Set("loop", "${loop}");
  EXPECT_EQ(config.Folders("dfs.name.dir").value().at(0), "/srv/x/dfs/name");
  EXPECT_EQ(config.Text("loop"), "${loop}");
}

TEST(Config, ReadsUnits) {
  Config config;
  config.Set("dfs.block.size", "2m");
  config.Set("short", "250ms");
  EXPECT_EQ(config.Number("dfs.blocksize").value(), 2 << 20);
  EXPECT_EQ(config.Duration("short", 1s).value(), 250ms);
  EXPECT_EQ(config.Duration("dfs.heartbeat.interval", 1s).value(), 3s);
  EXPECT_EQ(config.Number("short", 1, 9).error().detail, "short is '250ms', but must be a whole number from 1 to 9");
}

TEST(Config, FindsTheNameNode) {
  Config config;
  EXPECT_EQ(NameNodeAddress(config).value().ToString(), "localhost:8020");
  config.Set("fs.default.name", "hdfs://[::1]:9000/");
  EXPECT_EQ(NameNodeAddress(config).value().ToString(), "[::1]:9000");
  config.Set("dfs.namenode.rpc-address", "host:70000");
  EXPECT_EQ(NameNodeAddress(config).error().detail, "dfs.namenode.rpc-address: 'host:70000' is not a valid host:port");
}

}  // namespace
}  // namespace sengi
