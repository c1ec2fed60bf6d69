#pragma once

#include <absl/container/inlined_vector.h>

#include <random>
#include <span>
#include <string>

#include "namenode/blocks/datanodes.h"

namespace sengi::namenode {

using NodeList = absl::InlinedVector<DataNode*, 4>;

inline bool Contains(std::span<DataNode* const> nodes, const DataNode* node) {
  return std::ranges::find(nodes, node) != nodes.end();
}

// Where replicas go: the first on the writer's host if it can, the second on another rack, the third beside the second.
// Within those rules, the better of two random DataNodes by free space and load, which spreads a burst of blocks.
class Placement {
 public:
  struct Request {
    size_t count = 0;
    uint64_t block_bytes = 0;
    bool may_be_smaller = false;  // A new block's size is not known, so any room at all will do if need be.
    NodeList holders;
    NodeList excluded;
    NodeList favoured;
    std::string writer_ip;
  };

  explicit Placement(const DataNodes& nodes) : nodes_(nodes) {}

  // Perhaps fewer than were asked for.
  NodeList Choose(const Request& request);
  // Why Choose gave none.
  [[nodiscard]] std::string Explain(const Request& request) const;
  // The holder that the block can best do without.
  static DataNode* ChooseSurplus(const NodeList& holders);

  // Reachable ones first, those on the reader's host before the rest, and otherwise at random.
  void SortForReader(NodeList& holders, std::string_view reader_ip);
  DataNode* AnyOf(std::span<DataNode* const> nodes) { return nodes[random_() % nodes.size()]; }

 private:
  const DataNodes& nodes_;
  std::minstd_rand random_{std::random_device()()};
};

}  // namespace sengi::namenode
