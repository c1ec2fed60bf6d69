#include <algorithm>

#include "base/text.h"
#include "pig-lite/parser/grammar.h"

namespace sengi::pig::grammar {
namespace {

using Op = syntax::Operation;

syntax::Input Input(TokenStream& tokens) {
  const Token first = tokens.Peek();
  if (tokens.TakeIf("@")) return {{"@", tokens.Where(first)}};
  if (!first.Is("(")) return {tokens.AsRelation(tokens.TakeName("a relation"))};
  auto operation = std::make_shared<Op>(Operation(tokens));
  return {{"", tokens.Since(first)}, std::move(operation)};
}

void AddInput(TokenStream& tokens, Op& op) { op.inputs.push_back(Input(tokens)); }

void AddInputBefore(std::string_view keyword, TokenStream& tokens, Op& op) {
  AddInput(tokens, op);
  tokens.Expect(keyword);
}

std::optional<syntax::FunctionSpec> Using(TokenStream& tokens) {
  if (!tokens.TakeIf("USING")) return std::nullopt;
  return FunctionSpec(tokens);
}

syntax::Schema OptionalSchema(TokenStream& tokens) { return tokens.TakeIf("AS") ? AsClause(tokens) : syntax::Schema(); }

syntax::Name Hint(TokenStream& tokens) {
  if (!tokens.TakeIf("USING")) return {};
  syntax::Name hint = tokens.TakeString("a strategy");
  hint.text = AsciiLower(hint.text);
  return hint;
}

// Parentheses after BY list the keys, where elsewhere they would make a tuple.
syntax::Keys Keys(TokenStream& tokens) {
  syntax::Expression key = Argument(tokens);
  const bool is_tuple = key.kind == syntax::ExpressionKind::kTuple || key.kind == syntax::ExpressionKind::kCall;
  return is_tuple && key.where.Text().starts_with('(') ? std::move(key.operands) : Operands(std::move(key));
}

void Load(TokenStream& tokens, Op& op) {
  op.body = syntax::Load{tokens.TakeString("a path"), Using(tokens), OptionalSchema(tokens)};
  if (tokens.Peek().Is("USING")) tokens.FailExpecting("`;`", "USING comes before AS");
}

void Store(TokenStream& tokens, Op& op) {
  AddInputBefore("INTO", tokens, op);
  op.body = syntax::Store{tokens.TakeString("a path"), Using(tokens)};
}

void Filter(TokenStream& tokens, Op& op) {
  AddInputBefore("BY", tokens, op);
  op.body = syntax::Filter{Condition(tokens)};
}

void Foreach(TokenStream& tokens, Op& op) {
  AddInput(tokens, op);
  op.body = ForeachBody(tokens);
}

void Group(TokenStream& tokens, Op& op) {
  using Side = syntax::Group::Side;
  syntax::Group group;
  do {
    AddInput(tokens, op);
    Side& side = group.sides.emplace_back();
    if (tokens.TakeIf("ALL")) {
      side.kind = Side::Kind::kAll;
    } else if (tokens.TakeIf("ANY")) {
      side.kind = Side::Kind::kAny;
    } else {
      tokens.Expect("BY", op.inputs.size() > 1 ? "several keys need parentheses: BY (a, b)" : "");
      if (tokens.Peek().Is("ALL")) tokens.FailExpecting("a key", "write GROUP relation ALL, without BY");
      side.keys = Keys(tokens);
    }
    side.inner = !tokens.TakeIf("OUTER") && tokens.TakeIf("INNER");
  } while (tokens.TakeIf(","));
  group.hint = Hint(tokens);
  op.body = std::move(group);
}

void Join(TokenStream& tokens, Op& op) {
  using Kind = syntax::Join::Kind;
  constexpr std::pair<std::string_view, Kind> kOuterKinds[] = {
      {"LEFT", Kind::kLeft}, {"RIGHT", Kind::kRight}, {"FULL", Kind::kFull}};
  syntax::Join join;
  const auto add_side = [&] {
    AddInput(tokens, op);
    tokens.Expect("BY", op.inputs.size() > 1 ? "several keys need parentheses: BY (a, b)" : "");
    join.keys.push_back(Keys(tokens));
  };
  add_side();
  for (const auto& [word, kind] : kOuterKinds) {
    if (join.kind == Kind::kInner && tokens.TakeIf(word)) join.kind = kind;
  }
  if (join.kind != Kind::kInner) tokens.TakeIf("OUTER");
  tokens.Expect(",", "write JOIN a BY key [LEFT|RIGHT|FULL], b BY key");
  do {
    add_side();
  } while (join.kind == Kind::kInner && tokens.TakeIf(","));
  if (tokens.Peek().Is(",")) tokens.FailExpecting("`;`", "an outer join takes exactly two relations");
  join.hint = Hint(tokens);
  op.body = std::move(join);
}

void Cross(TokenStream& tokens, Op& op) {
  op.inputs = CommaList(tokens, Input);
  op.body = syntax::Cross{};
}

void Union(TokenStream& tokens, Op& op) {
  op.body = syntax::Union{tokens.TakeIf("ONSCHEMA")};
  op.inputs = CommaList(tokens, Input);
}

void Distinct(TokenStream& tokens, Op& op) {
  AddInput(tokens, op);
  if (tokens.Peek().Is("."))
    tokens.FailExpecting("`;`", "DISTINCT takes whole rows: pick the fields in a FOREACH first");
  op.body = syntax::Distinct{};
}

void Order(TokenStream& tokens, Op& op) {
  AddInputBefore("BY", tokens, op);
  op.body = syntax::Order{SortKeys(tokens)};
}

void Rank(TokenStream& tokens, Op& op) {
  AddInput(tokens, op);
  op.body = tokens.TakeIf("BY") ? syntax::Rank{SortKeys(tokens), tokens.TakeIf("DENSE")} : syntax::Rank{};
}

void Limit(TokenStream& tokens, Op& op) {
  AddInput(tokens, op);
  op.body = syntax::Limit{Arithmetic(tokens)};
}

void Sample(TokenStream& tokens, Op& op) {
  AddInput(tokens, op);
  op.body = syntax::Sample{Arithmetic(tokens)};
}

syntax::Cube::Clause CubeClause(TokenStream& tokens) {
  syntax::Cube::Clause clause{.rollup = tokens.TakeIf("ROLLUP")};
  if (!clause.rollup) tokens.Expect("CUBE", "write CUBE(a, b) or ROLLUP(a, b)");
  tokens.Expect("(");
  clause.dimensions = CommaList(tokens, Argument);
  tokens.Expect(")");
  return clause;
}

void Cube(TokenStream& tokens, Op& op) {
  AddInputBefore("BY", tokens, op);
  op.body = syntax::Cube{CommaList(tokens, CubeClause)};
}

void Stream(TokenStream& tokens, Op& op) {
  AddInputBefore("THROUGH", tokens, op);
  syntax::Stream stream;
  if (tokens.Peek().kind == TokenKind::kBackticks) {
    stream.through = StreamCommand(tokens);
  } else {
    stream.through = tokens.TakeName("a command in backticks or a name from DEFINE");
  }
  stream.as = OptionalSchema(tokens);
  op.body = std::move(stream);
}

void Split(TokenStream& tokens, Op& op) {
  AddInputBefore("INTO", tokens, op);
  syntax::Split split;
  do {
    syntax::Name alias = tokens.AsRelation(tokens.TakeName("an alias"));
    if (!split.branches.empty() && tokens.TakeIf("OTHERWISE")) {
      split.otherwise = std::move(alias);
      split.otherwise_all = tokens.TakeIf("ALL");
      break;
    }
    tokens.Expect("IF");
    split.branches.push_back({std::move(alias), Condition(tokens)});
  } while (tokens.TakeIf(","));
  if (split.branches.size() == 1 && !split.otherwise) tokens.FailExpecting("a second branch", "for one, use FILTER");
  op.body = std::move(split);
}

void Assert(TokenStream& tokens, Op& op) {
  AddInputBefore("BY", tokens, op);
  op.body = syntax::Assert{Condition(tokens), tokens.TakeIf(",") ? tokens.TakeString("a message").text : ""};
}

void Native(TokenStream& tokens, Op& op) { tokens.FailUnsupported(op.where, "a MapReduce job inside a script"); }

constexpr std::pair<std::string_view, void (*)(TokenStream&, Op&)> kOperators[] = {
    {"LOAD", Load},     {"STORE", Store}, {"FILTER", Filter},    {"FOREACH", Foreach}, {"GROUP", Group},
    {"COGROUP", Group}, {"JOIN", Join},   {"CROSS", Cross},      {"UNION", Union},     {"DISTINCT", Distinct},
    {"ORDER", Order},   {"RANK", Rank},   {"LIMIT", Limit},      {"SAMPLE", Sample},   {"CUBE", Cube},
    {"STREAM", Stream}, {"SPLIT", Split}, {"MAPREDUCE", Native}, {"NATIVE", Native},   {"ASSERT", Assert},
};

}  // namespace

bool OperatorIsAt(TokenStream& tokens, size_t ahead) {
  return std::ranges::any_of(kOperators, [&](const auto& entry) { return tokens.Peek(ahead).Is(entry.first); });
}

syntax::Operation Operation(TokenStream& tokens) {
  const TokenStream::Nesting nesting(tokens);
  if (tokens.TakeIf("(")) {
    Op op = Operation(tokens);
    const bool gives_rows = !std::holds_alternative<syntax::Store>(op.body) &&
                            !std::holds_alternative<syntax::Split>(op.body) &&
                            !std::holds_alternative<syntax::Assert>(op.body);
    if (!gives_rows) tokens.Fail(op.where, fmt::format("{} cannot stand in parentheses", op.where.Text()));
    tokens.Expect(")");
    return op;
  }
  Op op{.where = tokens.Where(tokens.Peek())};
  for (const auto& [keyword, rule] : kOperators) {
    if (!tokens.TakeIf(keyword)) continue;
    rule(tokens, op);
    if (tokens.Peek().Is("PARTITION")) tokens.FailUnsupported(tokens.Where(tokens.Peek()), "PARTITION BY");
    if (tokens.TakeIf("PARALLEL")) op.parallel = tokens.TakeCount("a number of reducers");
    return op;
  }
  tokens.FailExpecting("an operator such as LOAD, FILTER or FOREACH", DidYouMean(tokens.Peek().text, OperatorNames()));
  return op;
}

std::vector<std::string> OperatorNames() {
  std::vector<std::string> names;
  for (const auto& entry : kOperators) names.emplace_back(entry.first);
  return names;
}

}  // namespace sengi::pig::grammar
