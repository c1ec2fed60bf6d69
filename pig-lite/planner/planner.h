#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/result.h"
#include "pig-lite/data/environment.h"
#include "pig-lite/parser/syntax.h"
#include "pig-lite/planner/catalog.h"

namespace sengi::pig {

struct Node;
using NodePtr = std::shared_ptr<const Node>;

// What an alias stands for.
struct Relation {
  NodePtr node;
  std::string name{};  // What JOIN and GROUP call it. After `B = A;` that is still A.
  std::shared_ptr<const std::map<std::string, Field>> nested_aliases{};
  // AS may name fewer or more fields than a FLATTEN turns out to give. Pig then prints the rows as they are.
  NodePtr uncut{};

  [[nodiscard]] const NodePtr& Printed() const { return uncut ? uncut : node; }
};

// The names that a statement may use.
struct Names {
  const Environment* environment;
  Catalog* catalog;
  std::map<std::string, Relation> relations{};
  std::map<std::string, syntax::Define> definitions{};

  // With a name from DEFINE replaced by its meaning.
  [[nodiscard]] syntax::FunctionSpec Resolve(const syntax::FunctionSpec& spec) const;
};

// Turns statements into plans: resolves names, works out schemas, checks types and makes every cast explicit.
class Planner {
 public:
  Planner(const Environment& environment, Catalog& catalog) : names_{&environment, &catalog} {}

  Result<> Apply(const syntax::Operation& operation);
  Result<> Apply(const syntax::Define& define);

  [[nodiscard]] Result<Relation> Find(const syntax::Name& alias) const;
  [[nodiscard]] Result<std::string> Describe(const syntax::Name& alias) const;
  [[nodiscard]] std::vector<std::string> Aliases() const;

  [[nodiscard]] const std::vector<NodePtr>& stores() const { return stores_; }
  std::vector<NodePtr> TakeStores() { return std::exchange(stores_, {}); }

 private:
  Result<std::vector<Relation>> PlanInputs(const syntax::Operation& operation);
  Result<Relation> PlanRelation(const syntax::Operation& operation, const std::vector<Relation>& inputs);
  void Assign(const std::string& alias, Relation relation);

  Names names_;
  std::optional<Relation> last_;
  std::vector<NodePtr> stores_;
  size_t unnamed_count_ = 0;
};

}  // namespace sengi::pig
