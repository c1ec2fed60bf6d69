#include "pig-lite/planner/planner.h"

#include "base/text.h"
#include "pig-lite/planner/plan_operators.h"

namespace sengi::pig {

syntax::FunctionSpec Names::Resolve(const syntax::FunctionSpec& spec) const {
  const auto found = definitions.find(spec.name);
  const auto* meaning =
      found == definitions.end() ? nullptr : std::get_if<syntax::FunctionSpec>(&found->second.meaning);
  if (meaning == nullptr) return spec;
  return {meaning->name, spec.arguments.empty() ? meaning->arguments : spec.arguments, spec.where};
}

bool UsesPrefixes(const Names& names) {
  return AsciiLower(names.environment->properties.Find("pig.store.schema.disambiguate").value_or("")) != "false";
}

Result<Relation> Planner::Find(const syntax::Name& alias) const {
  if (alias.text.empty() || alias.text == "@") {
    if (last_) return *last_;
    return ErrorAt(alias.where, "no relation is defined yet");
  }
  if (const auto found = names_.relations.find(alias.text); found != names_.relations.end()) return found->second;
  return ErrorAt(alias.where, fmt::format("no relation is named `{}`", Printable(alias.text)),
                 DidYouMean(alias.text, Aliases()));
}

std::vector<std::string> Planner::Aliases() const {
  std::vector<std::string> aliases;
  aliases.reserve(names_.relations.size());
  for (const auto& [alias, relation] : names_.relations) aliases.push_back(alias);
  return aliases;
}

Result<std::string> Planner::Describe(const syntax::Name& alias) const {
  const size_t separator = alias.text.find("::");
  BOOST_OUTCOME_TRY(const Relation relation, Find({alias.text.substr(0, separator), alias.where}));
  std::string name = alias.text.empty() || alias.text == "@" ? relation.name : alias.text;
  std::optional<Schema> schema = relation.node->schema;
  if (separator != std::string::npos) {
    const std::string nested = alias.text.substr(separator + 2);
    if (!relation.nested_aliases || !relation.nested_aliases->contains(nested)) {
      return ErrorAt(alias.where, fmt::format("`{}` has no nested alias `{}`", relation.name, Printable(nested)));
    }
    const Field& field = relation.nested_aliases->at(nested);
    schema = field.type == Type::kBag ? field.inner : Schema{field};
  }
  return schema ? fmt::format("{}: {}\n", name, pig::Describe(*schema)) : fmt::format("Schema for {} unknown.\n", name);
}

Result<> Planner::Apply(const syntax::Define& define) {
  names_.definitions.insert_or_assign(define.name.text, define);
  return Ok();
}

Result<std::vector<Relation>> Planner::PlanInputs(const syntax::Operation& operation) {
  std::vector<Relation> inputs;
  for (const syntax::Input& input : operation.inputs) {
    Relation relation;
    if (input.inline_operation) {
      BOOST_OUTCOME_TRY(const std::vector<Relation> own_inputs, PlanInputs(*input.inline_operation));
      BOOST_OUTCOME_TRY(relation, PlanRelation(*input.inline_operation, own_inputs));
    } else {
      BOOST_OUTCOME_TRY(relation, Find(input.alias));
    }
    inputs.push_back(std::move(relation));
  }
  return inputs;
}

Result<Relation> Planner::PlanRelation(const syntax::Operation& operation, const std::vector<Relation>& inputs) {
  const Statement statement{names_, operation, inputs};
  const auto plan = [&]<class Body>(const Body& body) -> Result<Relation> {
    if constexpr (std::is_same_v<Body, syntax::Realias>) {
      return inputs[0];
    } else if constexpr (std::is_same_v<Body, syntax::Foreach>) {
      return PlanForeach(statement, body);
    } else if constexpr (std::is_same_v<Body, syntax::Split>) {
      return ErrorAt(operation.where, "SPLIT gives several relations, and cannot stand for one");
    } else {
      BOOST_OUTCOME_TRY(NodePtr node, Plan(statement, body));
      return Relation{std::move(node)};
    }
  };
  BOOST_OUTCOME_TRY(Relation relation, std::visit(plan, operation.body));
  if (relation.node->depth > kMaxDepth) {
    return ErrorAt(operation.where, fmt::format("this relation takes more than {} steps", kMaxDepth),
                   "STORE an earlier one, and LOAD it again");
  }
  if (relation.name.empty()) relation.name = operation.alias.text;
  if (relation.name.empty()) relation.name = fmt::format("1-{}", unnamed_count_++);
  return relation;
}

void Planner::Assign(const std::string& alias, Relation relation) {
  if (!alias.empty() && alias != "@") names_.relations.insert_or_assign(alias, relation);
  last_ = std::move(relation);
}

Result<> Planner::Apply(const syntax::Operation& operation) {
  BOOST_OUTCOME_TRY(const std::vector<Relation> inputs, PlanInputs(operation));
  if (const auto* split = std::get_if<syntax::Split>(&operation.body)) {
    BOOST_OUTCOME_TRY(const std::vector<NodePtr> branches, PlanSplit({names_, operation, inputs}, *split));
    for (size_t i = 0; i < branches.size(); ++i) {
      const std::string alias =
          i < split->branches.size() ? split->branches[i].alias.text : split->otherwise.value_or(syntax::Name{}).text;
      Assign(alias, {branches[i], alias});
    }
    return Ok();
  }
  BOOST_OUTCOME_TRY(Relation relation, PlanRelation(operation, inputs));
  if (std::holds_alternative<syntax::Store>(operation.body)) {
    stores_.push_back(std::move(relation.node));
  } else if (std::holds_alternative<syntax::Assert>(operation.body)) {
    Assign(operation.inputs[0].alias.text, {std::move(relation.node), inputs[0].name});
  } else {
    Assign(operation.alias.text, std::move(relation));
  }
  return Ok();
}

}  // namespace sengi::pig
