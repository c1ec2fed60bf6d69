// Puts a TopFilter before an ORDER that only a LIMIT reads, at the top level or nested in a FOREACH.

#include <algorithm>

#include "pig-lite/optimizer/rules.h"

namespace sengi::pig {
namespace {

// Each thread keeps 16 bytes for each of these rows.
constexpr int64_t kMaxRows = 50'000;
constexpr int64_t kMaxRowsOfGroup = 200;

std::optional<int64_t> CountOf(const Expression& count, int64_t most) {
  const Expression& constant = count.op == Op::kCast ? *count.operands[0] : count;
  const int64_t value = constant.constant.integer;
  return constant.op == Op::kConstant && value > 0 && value <= most ? std::optional(value) : std::nullopt;
}

NodePtr WithInput(const Node& node, NodePtr input) {
  Node copy = node;
  copy.inputs = {std::move(input)};
  return Make(std::move(copy));
}

// `shuffle` with a TopFilter before it.
NodePtr Filtered(const Node& shuffle, Expressions group_key, Expressions sort_key, std::vector<bool> descending,
                 int64_t count) {
  const NodePtr& input = shuffle.inputs[0];
  return WithInput(shuffle, Make({.kind = NodeKind::kTopFilter,
                                  .inputs = {input},
                                  .schema = input->schema,
                                  .keys = {std::move(group_key), std::move(sort_key)},
                                  .descending = std::move(descending),
                                  .count = static_cast<uint64_t>(count)}));
}

NodePtr BeforeLimit(const NodePtr& limit, const PlanRewriter& plan) {
  const NodePtr& sort = limit->inputs[0];
  const std::optional<int64_t> count = CountOf(*limit->expressions[0], kMaxRows);
  if (!count || sort->kind != NodeKind::kSort || plan.IsShared(sort)) return limit;
  return WithInput(*limit, Filtered(*sort, {}, sort->keys[0], sort->descending, *count));
}

bool IsPlain(const Expressions& expressions) {
  return std::ranges::all_of(
      expressions, [](const ExpressionPtr& part) { return part->op == Op::kField || part->op == Op::kConstant; });
}

NodePtr BeforeNestedLimit(const NodePtr& project, const PlanRewriter& plan) {
  const NodePtr& input = project->inputs[0];
  const NodePtr& group = input->kind == NodeKind::kPartition ? input->inputs[0] : input;
  if (group->kind != NodeKind::kGroup || group->inputs.size() != 1 || plan.IsShared(input) || plan.IsShared(group) ||
      !IsPlain(group->keys[0])) {
    return project;
  }
  // The bag may be read in no other way.
  const Expression* order = nullptr;
  int64_t most = 0;
  bool is_possible = true;
  Rewriter([&](const ExpressionPtr& expression) -> ExpressionPtr {
    if ((expression->op == Op::kField && expression->index != 0) || expression->op == Op::kRestOfRow)
      is_possible = false;
    if (expression->op != Op::kBagLimit) return nullptr;
    const Expression& sorted = *expression->operands[0];
    const std::optional<int64_t> count = CountOf(*expression->operands[1], kMaxRowsOfGroup);
    if (!count || sorted.op != Op::kBagOrder || sorted.operands[0]->op != Op::kField ||
        (order != nullptr && order != &sorted))
      return nullptr;
    order = &sorted;
    most = std::max(most, *count);
    return expression;
  })(project->expressions);
  if (!is_possible || order == nullptr) return project;
  const NodePtr filtered = Filtered(*group, group->keys[0], order->inner, order->descending, most);
  return WithInput(*project, input == group ? filtered : WithInput(*input, filtered));
}

}  // namespace

Roots FilterTopRows(const Roots& roots) {
  PlanRewriter plan;
  return plan.Rewrite(roots, [&](const NodePtr& node, const Node& /*original*/) {
    if (node->kind == NodeKind::kLimit) return BeforeLimit(node, plan);
    return node->kind == NodeKind::kProject ? BeforeNestedLimit(node, plan) : node;
  });
}

}  // namespace sengi::pig
