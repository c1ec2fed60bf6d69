#include "namenode/tree/node.h"

#include <vector>

namespace sengi::namenode {

std::string PathOf(const Node& node) {
  std::vector<std::string_view> names;
  for (const Node* step = &node; step->parent != nullptr; step = step->parent) names.push_back(step->inode.name);
  std::string path;
  for (auto name = names.rbegin(); name != names.rend(); ++name) path.append("/").append(*name);
  return path.empty() ? "/" : path;
}

}  // namespace sengi::namenode
