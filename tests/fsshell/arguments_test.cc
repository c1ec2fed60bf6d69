#include "fsshell/arguments.h"

#include <gtest/gtest.h>

namespace sengi::fsshell {
namespace {

using Words = std::vector<std::string>;

Result<Arguments> Parse(Syntax syntax, const Words& words) { return Arguments::Parse(syntax, words); }

TEST(Arguments, FlagsEndAtTheFirstOperandOrAtTwoDashes) {
  EXPECT_EQ(Parse({"f"}, {"-f", "a", "-f"}).value().operands, (Words{"a", "-f"}));
  EXPECT_EQ(Parse({"f"}, {"-", "-f"}).value().operands, (Words{"-", "-f"}));
  EXPECT_EQ(Parse({"f p+"}, {"--", "-f", "-pig"}).value().operands, (Words{"-f", "-pig"}));
}

TEST(Arguments, AValueIsNeverANeededOperand) {
  EXPECT_EQ(Parse({"t=", 1}, {"-t", "ssd", "path"}).value().Value("t"), "ssd");
  EXPECT_EQ(Parse({"t=", 1}, {"-t", "path"}).value().Value("t"), "");
  EXPECT_EQ(Parse({"t=", 1}, {"path"}).value().Value("t"), std::nullopt);
}

TEST(Arguments, SomeFlagsStandInAnyPlace) {
  const Arguments arguments = Parse({"n=~ p+"}, {"a", "-n", "-1", "b", "-ptx"}).value();
  EXPECT_EQ(arguments.Value("n"), "-1");
  EXPECT_EQ(arguments.Value("p"), "tx");
  EXPECT_EQ(arguments.operands, (Words{"a", "b"}));
}

}  // namespace
}  // namespace sengi::fsshell
