// A GROUP whose bags are read only by COUNT, SUM, AVG, MIN and MAX becomes an Aggregate, which builds no bags.
//
// A nested FILTER turns the values of the rows that it drops into nulls, which aggregates skip. A nested DISTINCT is an
// Aggregate of its own, by the key and the distinct fields. Each such branch, and each input of a COGROUP, gives nulls
// for the aggregates of the others, and their union is aggregated.

#include <algorithm>

#include "pig-lite/optimizer/rules.h"

namespace sengi::pig {
namespace {

// Whether equal values have equal tagged bytes.
bool IsHashable(const Field& field) {
  if (field.type == Type::kTuple) return !field.inner || std::ranges::all_of(*field.inner, IsHashable);
  return !IsComplex(field.type) && field.type != Type::kDateTime && field.type != Type::kBigDecimal;
}

NodePtr Aggregated(NodePtr input, Expressions keys, Expressions aggregates) {
  Expressions fields = keys;
  fields.insert(fields.end(), aggregates.begin(), aggregates.end());
  return Make({.kind = NodeKind::kAggregate,
               .inputs = {std::move(input)},
               .schema = FieldsOf(fields),
               .expressions = std::move(aggregates),
               .keys = {std::move(keys)}});
}

// Rows that aggregates read: those of an input, or the distinct values of some of its fields.
struct Branch {
  size_t input = 0;
  const Expression* distinct = nullptr;
  Expressions fields{};
  Expressions conditions{};
};

struct Slot {
  size_t branch;
  ExpressionPtr aggregate;
  ExpressionPtr value;  // On the input's rows, or on the branch's fields.
};

class Combiner {
 public:
  explicit Combiner(const Node& group) : group_(group) {
    for (size_t part = 0; part < group.keys[0].size(); ++part) {
      const ExpressionPtr& first = group.keys[0][part];
      const bool is_constant =
          !first->constant.IsNull() && std::ranges::all_of(group.keys, [&](const Expressions& key) {
            return key[part]->op == Op::kConstant && key[part]->constant == first->constant;
          });
      key_.push_back(
          is_constant ? first
                      : Make({.op = Op::kField, .field = first->field, .index = static_cast<uint32_t>(parts_.size())}));
      if (!is_constant) parts_.push_back(part);
      is_possible_ = is_possible_ && first->is_pure && IsHashable(first->field) &&
                     (group.inputs.size() == 1 || first->field.type != Type::kTuple);
    }
    is_possible_ = is_possible_ && (group.inputs.size() == 1 || std::ranges::count(group.is_outer, false) == 0);
  }

  [[nodiscard]] bool is_possible() const { return is_possible_; }

  // The rule that turns an expression on the Group's rows into one on the Aggregate's.
  ExpressionPtr Replace(const ExpressionPtr& expression) {
    if (expression->op == Op::kField && expression->index == 0) return key_.size() == 1 ? key_[0] : MakeTuple(key_);
    if (expression->op == Op::kField || expression->op == Op::kRestOfRow) is_possible_ = false;
    if (expression->op != Op::kAggregate || !expression->is_pure || !AddSlot(expression)) return nullptr;
    return Make(
        {.op = Op::kField, .field = expression->field, .index = static_cast<uint32_t>(KeyWidth() + slots_.size() - 1)});
  }

  NodePtr Build() {
    // Every group must occur, even if all its rows are filtered out.
    for (size_t input = 0; input < group_.inputs.size(); ++input) {
      const auto has_all_groups = [&](const Branch& branch) {
        return branch.input == input && branch.conditions.empty();
      };
      if (std::ranges::none_of(branches_, has_all_groups)) branches_.push_back({input});
    }
    std::vector<NodePtr> inputs;
    for (size_t branch = 0; branch < branches_.size(); ++branch) inputs.push_back(RowsOf(branch));
    const std::optional<Schema> schema = inputs[0]->schema;
    Expressions keys = FieldsOfRow(schema);
    Expressions aggregates;
    for (size_t i = 0; i < slots_.size(); ++i) {
      Expression aggregate = *slots_[i].aggregate;
      aggregate.operands.clear();
      aggregate.inner = {keys[KeyWidth() + i]};
      aggregates.push_back(Make(std::move(aggregate)));
    }
    keys.resize(KeyWidth());
    const NodePtr rows =
        inputs.size() == 1 ? inputs[0] : Make({.kind = NodeKind::kUnion, .inputs = inputs, .schema = schema});
    return Aggregated(rows, std::move(keys), std::move(aggregates));
  }

 private:
  // In a COGROUP one more part keeps the nulls of different inputs apart.
  [[nodiscard]] bool MarksNulls() const { return group_.inputs.size() > 1 && !parts_.empty(); }
  [[nodiscard]] size_t KeyWidth() const { return parts_.size() + (MarksNulls() ? 1 : 0); }

  bool AddSlot(const ExpressionPtr& aggregate) {
    ExpressionPtr value = aggregate->inner[0];
    Branch branch;
    const Expression* bag = aggregate->operands[0].get();
    for (; bag->op != Op::kField; bag = bag->operands[0].get()) {
      if (bag->op == Op::kBagForeach && bag->flattenings.empty()) {
        Rewriter inline_fields = Rewriter::Inlining(bag->inner);
        if (branch.distinct == nullptr) value = inline_fields(value);
        branch.fields = inline_fields(branch.fields);
        branch.conditions = inline_fields(branch.conditions);
      } else if (bag->op == Op::kBagFilter && branch.distinct != nullptr) {
        branch.conditions.insert(branch.conditions.begin(), bag->inner[0]);
      } else if (bag->op == Op::kBagFilter) {
        value =
            Make({.op = Op::kCase, .field = value->field, .operands = {bag->inner[0], value, NullOf(value->field)}});
      } else if (bag->op == Op::kBagDistinct && branch.distinct == nullptr && bag->field.inner &&
                 std::ranges::all_of(*bag->field.inner, IsHashable)) {
        branch.distinct = bag;
        branch.fields = FieldsOfRow(bag->field.inner);
      } else if (bag->op != Op::kBagOrder) {
        return false;
      }
    }
    if (bag->index == 0) return false;
    branch.input = bag->index - 1;
    const auto same = std::ranges::find_if(branches_, [&](const Branch& other) {
      return other.input == branch.input && other.distinct == branch.distinct;
    });
    slots_.push_back({static_cast<size_t>(same - branches_.begin()), aggregate, value});
    if (same == branches_.end()) branches_.push_back(std::move(branch));
    return true;
  }

  // The key, then a value for each slot.
  [[nodiscard]] NodePtr RowsOf(size_t index) const {
    const Branch& branch = branches_[index];
    NodePtr rows = group_.inputs[branch.input];
    Expressions fields;
    for (const size_t part : parts_) fields.push_back(group_.keys[branch.input][part]);
    std::optional<Rewriter> onto_distinct;
    if (branch.distinct != nullptr) {
      for (const ExpressionPtr& condition : branch.conditions) rows = Filter(rows, condition);
      fields.insert(fields.end(), branch.fields.begin(), branch.fields.end());
      rows = Aggregated(rows, fields, {});
      fields = FieldsOfRow(rows->schema);
      onto_distinct = Rewriter::Inlining({fields.begin() + std::ssize(parts_), fields.end()});
      fields.resize(parts_.size());
    }
    if (MarksNulls()) {
      Expressions tests;
      for (const ExpressionPtr& part : fields) tests.push_back(Make(Op::kIsNull, Type::kBoolean, {part}));
      const ExpressionPtr mark = Constant(Value::Int(static_cast<int32_t>(branch.input)));
      fields.push_back(
          Make(Op::kCase, Type::kInt, {Make(Op::kOr, Type::kBoolean, tests), mark, Constant(Value::Int(0))}));
    }
    for (const Slot& slot : slots_) {
      if (slot.branch != index) {
        fields.push_back(NullOf(slot.value->field));
      } else {
        fields.push_back(onto_distinct ? (*onto_distinct)(slot.value) : slot.value);
      }
    }
    return Project(rows, std::move(fields));
  }

  const Node& group_;
  std::vector<size_t> parts_;  // Those of the key that are not constant.
  Expressions key_;            // Each part, on the Aggregate's rows.
  std::vector<Branch> branches_;
  std::vector<Slot> slots_;
  bool is_possible_ = true;
};

bool IsPure(const Node& node) { return std::ranges::all_of(node.AllExpressions(), &Expression::is_pure); }

NodePtr Combined(const NodePtr& project, const PlanRewriter& plan) {
  // Other readers keep these nodes, and must see the same rows.
  std::vector<NodePtr> chain{project};
  for (bool is_shared = false; chain.back()->kind != NodeKind::kGroup;) {
    const NodePtr& next = chain.emplace_back(NodePtr(chain.back()->inputs[0]));
    is_shared = is_shared || plan.IsShared(next);
    const NodeKind kind = next->kind;
    const bool passes_rows = kind == NodeKind::kFilter || kind == NodeKind::kPartition || kind == NodeKind::kSort ||
                             (kind == NodeKind::kLimit && !is_shared);
    if ((!passes_rows && kind != NodeKind::kGroup) || (is_shared && !IsPure(*next))) return project;
  }
  const NodePtr group = chain.back();
  chain.pop_back();
  Combiner combiner(*group);
  Rewriter rewriter([&](const ExpressionPtr& expression) { return combiner.Replace(expression); });
  std::vector<Node> rewritten;
  for (const NodePtr& node : chain) rewritten.push_back(Rewritten(*node, {}, rewriter));
  if (!combiner.is_possible()) return project;
  NodePtr result = combiner.Build();
  for (; !rewritten.empty(); rewritten.pop_back()) {
    Node& node = rewritten.back();
    if (node.kind != NodeKind::kProject) node.schema = result->schema;
    node.inputs = {result};
    result = Make(std::move(node));
  }
  return result;
}

}  // namespace

Roots CombineAggregates(const Roots& roots) {
  PlanRewriter plan;
  return plan.Rewrite(roots, [&](const NodePtr& node, const Node& /*original*/) {
    return node->kind == NodeKind::kProject ? Combined(node, plan) : node;
  });
}

}  // namespace sengi::pig
