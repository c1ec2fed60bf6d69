#pragma once

#include <span>

#include "pig-lite/planner/plan.h"
#include "pig-lite/planner/planner.h"

// One function for each relational operator, in plan_*.cc.
namespace sengi::pig {

struct Statement {
  const Names& names;
  const syntax::Operation& operation;
  std::span<const Relation> inputs;

  [[nodiscard]] const Relation& input() const { return inputs[0]; }
  [[nodiscard]] const Location& where() const { return operation.where; }
};

Result<NodePtr> Plan(const Statement& statement, const syntax::Load& load);
Result<NodePtr> Plan(const Statement& statement, const syntax::Store& store);
Result<NodePtr> Plan(const Statement& statement, const syntax::Stream& stream);

Result<NodePtr> Plan(const Statement& statement, const syntax::Filter& filter);
Result<NodePtr> Plan(const Statement& statement, const syntax::Assert& assertion);
Result<NodePtr> Plan(const Statement& statement, const syntax::Sample& sample);
Result<NodePtr> Plan(const Statement& statement, const syntax::Limit& limit);
Result<NodePtr> Plan(const Statement& statement, const syntax::Order& order);
Result<NodePtr> Plan(const Statement& statement, const syntax::Rank& rank);
// One for each branch, then one for OTHERWISE.
Result<std::vector<NodePtr>> PlanSplit(const Statement& statement, const syntax::Split& split);

Result<Relation> PlanForeach(const Statement& statement, const syntax::Foreach& foreach);

Result<NodePtr> Plan(const Statement& statement, const syntax::Group& group);
Result<NodePtr> Plan(const Statement& statement, const syntax::Distinct& distinct);
Result<NodePtr> Plan(const Statement& statement, const syntax::Cube& cube);
Result<NodePtr> Plan(const Statement& statement, const syntax::Join& join);
Result<NodePtr> Plan(const Statement& statement, const syntax::Cross& cross);
Result<NodePtr> Plan(const Statement& statement, const syntax::Union& both);

// Deals the rows to as many part files as PARALLEL or default_parallel asks for: by `key`, or in order if it is null.
Result<NodePtr> Partitioned(const Statement& statement, NodePtr node, ExpressionPtr key);

// Each field of the input, cast to `schema` and named by it.
NodePtr Conformed(const NodePtr& input, const Schema& schema);

// Whether names get prefixes such as A::.
bool UsesPrefixes(const Names& names);

}  // namespace sengi::pig
