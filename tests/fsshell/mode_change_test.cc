#include "fsshell/mode_change.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace sengi::fsshell {
namespace {

uint16_t Apply(std::string_view text, uint16_t mode) { return ModeChange::Parse(text).value().Apply(mode, false); }

std::string SomeClause() {
  return *rc::gen::element<std::string>("", "u", "g", "o", "a", "ug", "go") + *rc::gen::element('+', '-', '=') +
         *rc::gen::nonEmpty(rc::gen::container<std::string>(rc::gen::element('r', 'w', 'x', 't')));
}

// Apache keeps only the last clause for a class.
TEST(ModeChange, EveryClauseCounts) { EXPECT_EQ(Apply("o+x,o+r", 0600), 0605); }

RC_GTEST_PROP(ModeChange, ClausesApplyOneAfterAnother, ()) {
  const std::string first = SomeClause();
  const std::string second = SomeClause();
  const auto mode = *rc::gen::inRange<uint16_t>(0, 02000);
  RC_ASSERT(Apply(first + "," + second, mode) == Apply(second, Apply(first, mode)));
}

RC_GTEST_PROP(ModeChange, AnOctalModeReplacesAllBits, ()) {
  const auto wanted = *rc::gen::inRange<uint16_t>(0, 02000);
  RC_ASSERT(Apply(fmt::format("{:03o}", wanted), *rc::gen::inRange<uint16_t>(0, 02000)) == wanted);
}

}  // namespace
}  // namespace sengi::fsshell
