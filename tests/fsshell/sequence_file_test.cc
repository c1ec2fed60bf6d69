#include "fsshell/text/sequence_file.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/endian.h"

namespace sengi::fsshell {
namespace {

using namespace std::string_literals;

const std::string kSync(16, 's');

std::string Sized(std::string_view text) { return static_cast<char>(text.size()) + std::string(text); }

std::string Header(std::string_view value_class = "org.apache.hadoop.io.Text") {
  return "SEQ\x06" + Sized("org.apache.hadoop.io.Text") + Sized(value_class) + "\0\0\0\0\0\0"s + kSync;
}

std::string Record(std::string_view key, std::string_view value) {
  std::string record;
  AppendBigEndian<int32_t>(record, static_cast<int32_t>(key.size() + value.size() + 2));
  AppendBigEndian<int32_t>(record, static_cast<int32_t>(key.size() + 1));
  return record + Sized(key) + Sized(value);
}

Result<> Print(std::string_view file, std::string& text) {
  return PrintSequenceFile(SourceOf(file), [&](std::string_view bytes) {
    text += bytes;
    return Ok();
  });
}

TEST(SequenceFile, ReadsAcrossBuffersAndSyncMarks) {
  std::string file = Header();
  std::string expected;
  for (int i = 0; i < 30'000; ++i) {
    file += Record(std::to_string(i), "value") + (i % 100 == 0 ? "\xff\xff\xff\xff" + kSync : "");
    expected += std::to_string(i) + "\tvalue\n";
  }
  std::string text;
  EXPECT_TRUE(Print(file, text));
  EXPECT_TRUE(text == expected);
}

TEST(SequenceFile, ACutRecordIsAnErrorAfterTheWholeOnes) {
  const std::string last = Record("b", "two");
  for (size_t size = 1; size < last.size(); ++size) {
    std::string text;
    EXPECT_FALSE(Print(Header() + Record("a", "one") + last.substr(0, size), text));
    EXPECT_EQ(text, "a\tone\n");
  }
}

TEST(SequenceFile, AUsersClassIsRefusedByName) {
  std::string text;
  EXPECT_NE(Print(Header("com.example.Point"), text).error().detail.find("com.example.Point"), std::string::npos);
}

RC_GTEST_PROP(SequenceFile, DamageNeverPrintsMoreThanTheFileHolds, (char noise)) {
  std::string file = Header() + Record("a", "one") + Record("b", "two");
  file[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, file.size()))] = noise;
  std::string text;
  std::ignore = Print(file, text);
  RC_ASSERT(text.size() <= std::string("a\tone\nb\ttwo\n").size());
}

}  // namespace
}  // namespace sengi::fsshell
