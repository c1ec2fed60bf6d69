#include "server/command_line.h"

#include <gtest/gtest.h>

namespace sengi::server {
namespace {

const DaemonSpec kSpec{.name = "namenode", .options = {{"format"}, {"nonInteractive"}, {"clusterid", "", true}}};

TEST(CommandLine, TakesHadoopsSpellings) {
  const CommandLine parsed =
      ParseCommandLine(kSpec, {"-Da=1", "-D", "b=x,y z", "-conf", "f.xml", "-FORMAT", "-clusterId", "c", "-Dc=[SSD]/d"})
          .value();
  EXPECT_EQ(parsed.definitions, (std::vector<std::string>{"a=1", "b=x,y z", "c=[SSD]/d"}));
  EXPECT_EQ(parsed.config_files, std::vector<std::string>{"f.xml"});
  EXPECT_EQ(parsed.options, (decltype(parsed.options){{"clusterid", "c"}, {"format", ""}}));
}

TEST(CommandLine, NamesWhatItDoesNotKnow) {
  EXPECT_NE(ParseCommandLine(kSpec, {"-upgrade"}).error().Message().find("-upgrade"), std::string_view::npos);
  EXPECT_NE(ParseCommandLine(kSpec, {"-help"}).value().help.value_or("").find("-format"), std::string::npos);
}

}  // namespace
}  // namespace sengi::server
