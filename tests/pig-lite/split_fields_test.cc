#include "pig-lite/formats/split_fields.h"

#include <gtest/gtest.h>

#include <random>

#include "base/text.h"
#include "pig-lite/data/print.h"

namespace sengi::pig {
namespace {

TEST(SplitFields, AgreesWithSplittingLineByLine) {
  for (uint32_t seed = 0; seed < 400; ++seed) {
    std::mt19937 random(seed);
    auto text = std::make_shared<ByteBuffer>();
    const bool is_regular = seed % 2 == 0;
    for (size_t lines = 1 + (random() % 40); lines > 0; --lines) {
      for (size_t fields = is_regular ? 3 : random() % 70; fields > 0; --fields)
        text->Append(std::string(random() % 3, 'a') + ",");
      text->Append(std::array{"\n", "\r\n", "x\r"}[random() % (1 + (seed % 3))]);
    }
    std::vector<std::string> expected;
    for (std::string_view rest = text->view(); !rest.empty();) {
      Value row = Value::Tuple({});
      for (const std::string_view field : Split(TakeLine(rest), ',')) row.items.push_back(Value::Bytes(field));
      expected.push_back(ToText(row));
    }
    std::vector<std::string> found;
    ASSERT_TRUE(SplitFields({text->view(), text}, ',', {}, [&](const Batch& rows) {
      for (size_t row = 0; row < rows.size; ++row) {
        found.push_back(ToText(rows.At(row)));
        for (const Column& field : rows.children) EXPECT_EQ(field.IsNull(row), field.Text(row).empty());
      }
      return Ok();
    }));
    ASSERT_EQ(found, expected) << seed;
  }
}

}  // namespace
}  // namespace sengi::pig
