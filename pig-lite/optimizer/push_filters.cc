// Moves filters towards the input. Above all, a LOAD then converts most fields only for the rows that are kept.

#include <algorithm>

#include "pig-lite/optimizer/rules.h"

namespace sengi::pig {
namespace {

bool AllPure(const Expressions& expressions) { return std::ranges::all_of(expressions, &Expression::is_pure); }

bool MayFail(const ExpressionPtr& condition) {
  bool may_fail = false;
  ForEachExpression({&condition, 1}, [&](const Expression& part) {
    may_fail =
        may_fail || part.op == Op::kCall || part.op == Op::kModulo || part.op == Op::kCast || part.op == Op::kAggregate;
  });
  return may_fail;
}

ExpressionPtr AllOf(const Expressions& conditions) {
  return conditions.size() == 1 ? conditions[0] : Make(Op::kAnd, Type::kBoolean, conditions);
}

class Pusher {
 public:
  explicit Pusher(const PlanRewriter& plan) : plan_(plan) {}

  // For a Filter or a TopFilter.
  [[nodiscard]] NodePtr Push(const NodePtr& filter) const {
    const NodePtr& input = filter->inputs[0];
    const std::optional<std::vector<uint32_t>> read = FieldsRead(filter->AllExpressions());
    if (plan_.IsShared(input) || !read || !AllPure(filter->AllExpressions())) return filter;
    if (input->kind == NodeKind::kProject && AllPure(input->expressions)) return ThroughProject(filter, *input, *read);
    if (filter->kind != NodeKind::kFilter) return filter;
    if (input->kind == NodeKind::kJoin && input->schema) return ThroughJoin(filter, *input);
    if (input->kind != NodeKind::kSort) return filter;
    Node sort = *input;
    sort.inputs = {Push(Filter(input->inputs[0], filter->expressions[0]))};
    return Make(std::move(sort));
  }

 private:
  // What the filter reads is computed before it, and the rest after it.
  [[nodiscard]] NodePtr ThroughProject(const NodePtr& filter, const Node& project,
                                       std::span<const uint32_t> read) const {
    NodePtr input = project.inputs[0];
    Expressions early = FieldsOfRow(input->schema);
    Expressions late = project.expressions;
    const size_t input_width = early.size();
    for (const uint32_t index : read) {
      if (index >= late.size() || late[index]->op == Op::kField) continue;
      early.push_back(late[index]);
      late[index] =
          Make({.op = Op::kField, .field = late[index]->field, .index = static_cast<uint32_t>(early.size() - 1)});
    }
    const bool computes_early = early.size() > input_width;
    if (computes_early) {
      const bool defers_work =
          std::ranges::any_of(late, [](const ExpressionPtr& field) { return field->op != Op::kField; });
      if (!input->schema || !defers_work || !FieldsRead(late)) return filter;
      input = Project(input, std::move(early));
    }
    Rewriter inline_fields = Rewriter::Inlining(late);
    Node moved = Rewritten(*filter, {input}, inline_fields);
    moved.schema = input->schema;
    const NodePtr filtered = Make(std::move(moved));
    return Project(computes_early ? filtered : Push(filtered), std::move(late), project.schema);
  }

  [[nodiscard]] NodePtr ThroughJoin(const NodePtr& filter, Node join) const {
    const ExpressionPtr& whole = filter->expressions[0];
    const size_t left_width = FieldsOfRow(join.inputs[0]->schema).size();
    Expressions moved[2];
    Expressions kept;
    for (const ExpressionPtr& condition : whole->op == Op::kAnd ? whole->operands : Expressions{whole}) {
      const std::vector<uint32_t> read = FieldsRead({condition}).value_or(std::vector<uint32_t>());
      const size_t side = !read.empty() && read.front() >= left_width ? 1 : 0;
      const bool reads_one_side = !read.empty() && (side == 1 || read.back() < left_width);
      // An earlier condition may be this one's guard.
      const bool loses_guard = (!kept.empty() || !moved[1 - side].empty()) && MayFail(condition);
      (reads_one_side && !join.is_outer[1 - side] && !loses_guard ? moved[side] : kept).push_back(condition);
    }
    Expressions fields = FieldsOfRow(join.inputs[0]->schema);
    for (const ExpressionPtr& field : FieldsOfRow(join.inputs[1]->schema)) fields.push_back(field);
    for (size_t side = 0; side < 2; ++side) {
      if (!moved[side].empty())
        join.inputs[side] = Push(Filter(join.inputs[side], Rewriter::Inlining(fields)(AllOf(moved[side]))));
    }
    const NodePtr joined = Make(std::move(join));
    return kept.empty() ? joined : Filter(joined, AllOf(kept));
  }

  const PlanRewriter& plan_;
};

}  // namespace

Roots PushFilters(const Roots& roots) {
  PlanRewriter plan;
  return plan.Rewrite(roots, [&](const NodePtr& node, const Node& /*original*/) {
    return node->kind == NodeKind::kFilter || node->kind == NodeKind::kTopFilter ? Pusher(plan).Push(node) : node;
  });
}

}  // namespace sengi::pig
