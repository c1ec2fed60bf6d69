#include "base/java_number.h"

#include <gtest/gtest.h>

namespace sengi {
namespace {

TEST(JavaString, TakesAnExponentOutsideJavasRange) {
  EXPECT_EQ(JavaString(100.0F), "100.0");
  EXPECT_EQ(JavaString(0.001), "0.001");
  EXPECT_EQ(JavaString(-0.00025), "-2.5E-4");
  EXPECT_EQ(JavaString(9999999.0), "9999999.0");
  EXPECT_EQ(JavaString(1e7), "1.0E7");
}

}  // namespace
}  // namespace sengi
