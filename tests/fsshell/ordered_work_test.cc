#include "fsshell/ordered_work.h"

#include <gtest/gtest.h>

#include <future>
#include <numeric>

namespace sengi::fsshell {
namespace {

TEST(OrderedWork, SequelsKeepTheirOrderWhenWorkEndsOutOfIt) {
  std::promise<void> second_has_run;
  std::vector<int> order;
  OrderedWork work(2);
  work.Submit([&] { second_has_run.get_future().wait(); }, [&] { order.push_back(1); });
  work.Submit([&] { second_has_run.set_value(); }, [&] { order.push_back(2); });
  work.FinishAll();
  EXPECT_EQ(order, (std::vector{1, 2}));
}

TEST(OrderedWork, TheBacklogIsBounded) {
  std::vector<int> expected(5000);
  std::iota(expected.begin(), expected.end(), 0);
  std::vector<int> order;
  OrderedWork work(4);
  for (const int number : expected) work.Submit([] {}, [&order, number] { order.push_back(number); });
  EXPECT_GT(order.size(), 3000);
  work.FinishAll();
  EXPECT_EQ(order, expected);
}

}  // namespace
}  // namespace sengi::fsshell
