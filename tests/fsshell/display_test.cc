#include <gtest/gtest.h>

#include "fsshell/copy/progress.h"
#include "fsshell/launch/jps.h"
#include "fsshell/unicode.h"

namespace sengi::fsshell {
namespace {

using namespace std::chrono_literals;

std::string JpsName(const std::vector<std::string_view>& command) {
  return DescribeProcess(command).value_or(ListedProcess{.name = "not listed"}).name;
}

TEST(Progress, ShowsTheRateAndTheTimeLeft) {
  EXPECT_EQ(ProgressLine(100 << 20, 400 << 20, 25s),
            "[#####               ]  25%  100 MB of 400 MB  4 MB/s  1:15 left");
  EXPECT_EQ(ProgressLine(3 << 20, 0, 2s), "3 MB  1.5 MB/s");
}

TEST(Unicode, HidesWhatCouldMisleadOnATerminal) {
  EXPECT_EQ(HideUnprintable("größe \x1b[2J \u009b \u202e \xff 日本"), "größe ?[2J ? ? \ufffd 日本");
  EXPECT_EQ(HideUnprintable("a\tb\n", "\n"), "a?b\n");
}

TEST(Jps, NamesAProcessByItsMainClass) {
  EXPECT_EQ(JpsName({"/usr/bin/java", "-Xmx1g", "-cp", "a.jar:b", "org.x.NodeManager", "Arg"}), "NodeManager");
  EXPECT_EQ(JpsName({"java", "-jar", "/opt/tool-1.0.jar"}), "tool-1.0.jar");
  EXPECT_EQ(JpsName({"/opt/sengi/libexec/sengi-datanode"}), "DataNode");
  EXPECT_EQ(JpsName({"less", "sengi-datanode"}), "not listed");
}

}  // namespace
}  // namespace sengi::fsshell
