#include <fnmatch.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "client/glob.h"
#include "client/umask.h"
#include "tests/client/file_system_fixture.h"

namespace sengi::client {
namespace {

std::string TextOf(std::vector<std::string> pieces) {
  std::string text;
  for (const std::string& piece :
       *rc::gen::container<std::vector<std::string>>(*rc::gen::inRange(0, 7), rc::gen::elementOf(pieces)))
    text += piece;
  return text;
}

TEST(Uri, KeepsNamesAsTyped) {
  for (const char* text :
       {"a b/%3A+é", "a:b", "12:30/x", "/a#b?c", "../a", "hdfs://host:1/a", "hdfs://host", "file:/a:b"}) {
    EXPECT_EQ(Must(Uri::Parse(text)).ToString(), text);
  }
  EXPECT_EQ(Must(Uri::Parse("a:b")).scheme, "");
  EXPECT_EQ(Must(Uri::Parse("HDFS:///a//b/./c/../")), (Uri{"hdfs", "", "/a/b"}));
  EXPECT_EQ(Must(Uri::Parse("/../a")).path, "/a");
  EXPECT_FALSE(Uri::Parse(""));
  EXPECT_FALSE(Uri::Parse(std::string("a\0b", 3)));
}

RC_GTEST_PROP(Uri, ANormalPathIsItsParentAndItsName, ()) {
  const std::string path = NormalizePath(TextOf({"/", "a", ".", "..", "b/"}));
  RC_ASSERT(NormalizePath(path) == path);
  RC_ASSERT(JoinPath(ParentOf(path), NameOf(path)) == path);
}

RC_GTEST_PROP(Glob, AgreesWithFnmatchWhereTheSyntaxIsShared, ()) {
  const std::string pattern = TextOf({"a", "b", "*", "?", "[a-b]", "[!a]", "[]c]", "\\*"});
  for (int i = 0; i < 30; ++i) {
    const std::string name = TextOf({"a", "b", "c", "*", "]"});
    RC_ASSERT(Must(GlobMatchesName(pattern, name)) == (fnmatch(pattern.c_str(), name.c_str(), 0) == 0));
  }
}

RC_GTEST_PROP(Glob, AnEscapedTextMatchesItself, ()) {
  const std::string text = TextOf({"a", "*", "{", "}", ",", "[", "\\", "é"});
  RC_ASSERT(!HasWildcard(EscapeGlob(text)) && Must(GlobMatchesName(EscapeGlob(text), text)));
}

TEST(Glob, MatchesGroupsAndWholeCharacters) {
  EXPECT_TRUE(Must(GlobMatchesName("{a,b{c,}}*.log", "b1.log")));
  EXPECT_FALSE(Must(GlobMatchesName("{a,b}", "ab")));
  EXPECT_TRUE(Must(GlobMatchesName("?[à-ü]", "日é")));
  EXPECT_FALSE(Must(GlobMatchesName("*??", "日")));
  for (const char* malformed : {"[a", "{a", "a\\", "[b-a]"}) EXPECT_FALSE(GlobMatchesName(malformed, "a")) << malformed;
}

TEST(Glob, HostilePatternsEndQuickly) {
  std::string stars;
  std::string groups = "/";
  for (int i = 0; i < 60; ++i) {
    stars += "{*a,a*}";
    groups += "{a/,b/}";
  }
  EXPECT_FALSE(Must(GlobMatchesName(stars + "b", std::string(250, 'a'))));
  EXPECT_FALSE(GlobMatchesName(std::string(100'000, '{'), "a"));
  EXPECT_EQ(CodeOf(Glob(*Must(Context({}).LocalFileSystem()), groups)), Errc::kIllegalArgument);
}

TEST(Umask, IsOctalOrSymbolic) {
  const auto parse = [](const char* text) {
    Config config;
    config.Set("fs.permissions.umask-mode", text);
    return ConfiguredUmask(config);
  };
  EXPECT_EQ(Must(parse("027")), 027);
  EXPECT_EQ(Must(parse("u=rwx,g=rx,o=")), 027);
  EXPECT_EQ(Must(parse("a+rwx,o-w")), 002);
  EXPECT_FALSE(parse("999"));
}

TEST(Context, GivesOneObjectForOneCluster) {
  Context context({});
  EXPECT_EQ(Must(context.Resolve("/a")).file_system, Must(context.Resolve("hdfs://LOCALHOST/a")).file_system);
  EXPECT_EQ(Must(context.Resolve("hdfs:///a")).ToUri().ToString(), "hdfs://localhost:8020/a");
  EXPECT_EQ(context.Resolve("nosuch://host/x").error().Message(), "No FileSystem for scheme \"nosuch\"");
}

}  // namespace
}  // namespace sengi::client
