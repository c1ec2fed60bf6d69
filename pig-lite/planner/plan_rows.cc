// The operators that pick or order the rows of one relation.

#include "base/text.h"
#include "pig-lite/planner/binder.h"
#include "pig-lite/planner/plan_operators.h"

namespace sengi::pig {
namespace {

Result<ExpressionPtr> Condition(const Statement& statement, const syntax::Expression& condition) {
  return Binder(statement.names, statement.input()).BindAs(condition, Type::kBoolean, "a condition");
}

Result<ExpressionPtr> Amount(const Statement& statement, const syntax::Expression& amount, Type type) {
  return Binder(statement.names, Schema{}, "the amount").BindAmount(amount, type);
}

Node After(const Statement& statement, NodeKind kind) {
  const NodePtr& input = statement.input().node;
  return {.kind = kind, .inputs = {input}, .schema = input->schema, .where = statement.where()};
}

Result<NodePtr> Sorted(const Statement& statement, std::span<const syntax::SortKey> keys) {
  BOOST_OUTCOME_TRY(Binder::SortKeys bound, Binder(statement.names, statement.input()).BindSortKeys(keys));
  Node node = After(statement, NodeKind::kSort);
  node.keys = {std::move(bound.columns)};
  node.descending = std::move(bound.descending);
  return Make(std::move(node));
}

}  // namespace

Result<NodePtr> Partitioned(const Statement& statement, NodePtr node, ExpressionPtr key) {
  const std::string setting = statement.names.environment->properties.Find("default_parallel").value_or("1");
  const int64_t count =
      statement.operation.parallel ? *statement.operation.parallel : ParseInteger<int64_t>(setting).value_or(1);
  if (count <= 1) return node;
  if (count > kMaxParts) return ErrorAt(statement.where(), fmt::format("PARALLEL may be at most {}", kMaxParts));
  Node partition{
      .kind = NodeKind::kPartition, .inputs = {node}, .schema = node->schema, .count = static_cast<uint64_t>(count)};
  if (key) partition.expressions = {std::move(key)};
  return Make(std::move(partition));
}

Result<NodePtr> Plan(const Statement& statement, const syntax::Filter& filter) {
  BOOST_OUTCOME_TRY(ExpressionPtr condition, Condition(statement, filter.condition));
  return Filter(statement.input().node, std::move(condition));
}

Result<NodePtr> Plan(const Statement& statement, const syntax::Assert& assertion) {
  BOOST_OUTCOME_TRY(ExpressionPtr condition, Condition(statement, assertion.condition));
  Node node = After(statement, NodeKind::kAssert);
  node.expressions = {std::move(condition)};
  node.text = assertion.message;
  return Make(std::move(node));
}

Result<NodePtr> Plan(const Statement& statement, const syntax::Sample& sample) {
  BOOST_OUTCOME_TRY(const ExpressionPtr fraction, Amount(statement, sample.fraction, Type::kDouble));
  const ExpressionPtr random = Make({.op = Op::kRandom, .field = {.type = Type::kDouble}, .is_pure = false});
  return Filter(statement.input().node, Make(Op::kLess, Type::kBoolean, {random, fraction}));
}

Result<NodePtr> Plan(const Statement& statement, const syntax::Limit& limit) {
  BOOST_OUTCOME_TRY(ExpressionPtr count, Amount(statement, limit.count, Type::kLong));
  Node node = After(statement, NodeKind::kLimit);
  if (node.inputs[0]->kind == NodeKind::kPartition) node.inputs = node.inputs[0]->inputs;
  node.expressions = {std::move(count)};
  return Make(std::move(node));
}

Result<NodePtr> Plan(const Statement& statement, const syntax::Order& order) {
  BOOST_OUTCOME_TRY(NodePtr sorted, Sorted(statement, order.keys));
  return Partitioned(statement, std::move(sorted), nullptr);
}

Result<NodePtr> Plan(const Statement& statement, const syntax::Rank& rank) {
  Node node = After(statement, NodeKind::kRank);
  if (!rank.keys.empty()) {
    BOOST_OUTCOME_TRY(node.inputs[0], Sorted(statement, rank.keys));
    node.keys = node.inputs[0]->keys;
    node.is_dense = rank.dense;
  }
  if (node.schema) node.schema->insert(node.schema->begin(), {"rank_" + statement.input().name, Type::kLong});
  return Make(std::move(node));
}

Result<std::vector<NodePtr>> PlanSplit(const Statement& statement, const syntax::Split& split) {
  Expressions conditions;
  for (const syntax::Split::Branch& branch : split.branches) {
    BOOST_OUTCOME_TRY(ExpressionPtr condition, Condition(statement, branch.condition));
    conditions.push_back(std::move(condition));
  }
  if (split.otherwise) {
    const ExpressionPtr any = Make(Op::kOr, Type::kBoolean, conditions);
    ExpressionPtr none = Make(Op::kNot, Type::kBoolean, {any});
    if (split.otherwise_all) none = Make(Op::kOr, Type::kBoolean, {Make(Op::kIsNull, Type::kBoolean, {any}), none});
    conditions.push_back(std::move(none));
  }
  std::vector<NodePtr> branches;
  for (ExpressionPtr& condition : conditions) branches.push_back(Filter(statement.input().node, std::move(condition)));
  return branches;
}

}  // namespace sengi::pig
