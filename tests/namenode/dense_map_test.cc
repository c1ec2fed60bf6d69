#include "namenode/blocks/dense_map.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>

namespace sengi::namenode {
namespace {

RC_GTEST_PROP(DenseMap, AgreesWithAnOrderedMap, (const std::vector<uint16_t>& toggles, uint16_t first)) {
  DenseMap<int> dense;
  std::map<uint64_t, int> plain;
  for (const uint16_t toggle : toggles) {
    const uint64_t id = 240 + toggle % 40;  // Around the edge of a page.
    RC_ASSERT((dense.Find(id) != nullptr) == plain.contains(id));
    if (plain.erase(id) > 0) {
      dense.Erase(id);
    } else {
      dense[id] = plain[id] = toggle;
    }
  }
  std::vector<std::pair<const uint64_t, int>> visited;
  const uint64_t from = 240 + first % 40;
  dense.ForEach(from, [&](uint64_t id, int value) {
    visited.emplace_back(id, value);
    return true;
  });
  RC_ASSERT(dense.size() == plain.size());
  RC_ASSERT(std::equal(visited.begin(), visited.end(), plain.lower_bound(from), plain.end()));
}

}  // namespace
}  // namespace sengi::namenode
