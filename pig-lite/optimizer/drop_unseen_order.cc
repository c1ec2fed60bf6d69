// Rows need not be put in key order, or dealt to part files, if the next shuffle undoes that.

#include <algorithm>
#include <unordered_set>

#include "pig-lite/optimizer/rules.h"

namespace sengi::pig {

Roots DropUnseenOrder(const Roots& roots) {
  std::unordered_set<const Node*> parts_are_seen;
  std::unordered_set<const Node*> order_is_seen;
  std::vector<NodePtr> nodes = InOrder(roots);
  std::ranges::reverse(nodes);
  for (const NodePtr& node : nodes) {
    const NodeKind kind = node->kind;
    for (size_t i = 0; i < node->inputs.size(); ++i) {
      const Node* input = node->inputs[i].get();
      if (kind == NodeKind::kStore || (node->KeepsPartsOf(i) && parts_are_seen.contains(node.get())))
        parts_are_seen.insert(input);
      const bool keeps_order = node->KeepsPartsOf(i) || kind == NodeKind::kPartition;
      const bool shows_order =
          kind == NodeKind::kStore || kind == NodeKind::kLimit || kind == NodeKind::kRank || kind == NodeKind::kStream;
      if (shows_order || (keeps_order && order_is_seen.contains(node.get()))) order_is_seen.insert(input);
    }
  }
  return PlanRewriter().Rewrite(roots, [&](const NodePtr& node, const Node& original) {
    if (node->kind == NodeKind::kPartition && !parts_are_seen.contains(&original)) return node->inputs[0];
    Node copy = *node;
    copy.keeps_key_order = order_is_seen.contains(&original);
    return Make(std::move(copy));
  });
}

}  // namespace sengi::pig
