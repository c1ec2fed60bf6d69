// The operators, from the weakest to the strongest.

#include <algorithm>
#include <span>

#include "pig-lite/parser/grammar.h"
#include "pig-lite/parser/limits.h"

namespace sengi::pig::grammar {
namespace {

using syntax::Expression;
using Kind = syntax::ExpressionKind;
using Operator = std::pair<std::string_view, Kind>;
using Rule = Expression (*)(TokenStream&);

constexpr Operator kComparisons[] = {
    {"==", Kind::kEqual},        {"EQ", Kind::kEqual},   {"!=", Kind::kNotEqual},       {"NEQ", Kind::kNotEqual},
    {"<", Kind::kLess},          {"LT", Kind::kLess},    {"<=", Kind::kLessOrEqual},    {"LTE", Kind::kLessOrEqual},
    {">", Kind::kGreater},       {"GT", Kind::kGreater}, {">=", Kind::kGreaterOrEqual}, {"GTE", Kind::kGreaterOrEqual},
    {"MATCHES", Kind::kMatches},
};
constexpr Operator kSums[] = {{"+", Kind::kAdd}, {"-", Kind::kSubtract}};
constexpr Operator kProducts[] = {{"*", Kind::kMultiply}, {"/", Kind::kDivide}, {"%", Kind::kModulo}};

std::optional<Kind> TakeOperator(TokenStream& tokens, std::span<const Operator> operators) {
  for (const auto& [spelling, kind] : operators) {
    if (tokens.TakeIf(spelling)) return kind;
  }
  return std::nullopt;
}

Expression LeftToRight(TokenStream& tokens, std::span<const Operator> operators, Rule operand) {
  const Token first = tokens.Peek();
  Expression left = operand(tokens);
  while (const std::optional<Kind> kind = TakeOperator(tokens, operators)) {
    left = Node(tokens, *kind, first, Operands(std::move(left), operand(tokens)));
  }
  return left;
}

Expression Product(TokenStream& tokens) { return LeftToRight(tokens, kProducts, Term); }

Expression Comparison(TokenStream& tokens) {
  const Token first = tokens.Peek();
  Expression left = Arithmetic(tokens);
  if (tokens.TakeIf("IS")) {
    const bool negated = tokens.TakeIf("NOT");
    tokens.Expect("NULL");
    Expression is_null = Node(tokens, Kind::kIsNull, first, Operands(std::move(left)));
    return negated ? Node(tokens, Kind::kNot, first, Operands(std::move(is_null))) : is_null;
  }
  if (tokens.TakeIf("IN")) {
    tokens.Expect("(");
    std::vector<Expression> operands = CommaList(tokens, Arithmetic);
    tokens.Expect(")");
    operands.insert(operands.begin(), std::move(left));
    return Node(tokens, Kind::kIn, first, std::move(operands));
  }
  if (tokens.Peek().Is("NOT")) tokens.FailExpecting("a comparison", "NOT comes first: NOT x IN (1, 2)");
  if (tokens.Peek().Is("<") && tokens.Peek(1).Is(">")) tokens.FailExpecting("a comparison", "write `!=` for `<>`");
  const std::optional<Kind> kind = TakeOperator(tokens, kComparisons);
  return kind ? Node(tokens, *kind, first, Operands(std::move(left), Arithmetic(tokens))) : left;
}

Expression Negation(TokenStream& tokens) {
  const Token first = tokens.Peek();
  if (!tokens.TakeIf("NOT")) return Comparison(tokens);
  return Node(tokens, Kind::kNot, first, Operands(Comparison(tokens)));
}

Expression Chain(TokenStream& tokens, std::string_view word, Kind kind, Rule operand) {
  const Token first = tokens.Peek();
  std::vector<Expression> operands = Operands(operand(tokens));
  while (tokens.TakeIf(word)) operands.push_back(operand(tokens));
  return operands.size() == 1 ? std::move(operands[0]) : Node(tokens, kind, first, std::move(operands));
}

Expression Conjunction(TokenStream& tokens) { return Chain(tokens, "AND", Kind::kAnd, Negation); }

}  // namespace

std::vector<Expression> Operands(Expression first, std::optional<Expression> second) {
  std::vector<Expression> operands;
  operands.push_back(std::move(first));
  if (second) operands.push_back(std::move(*second));
  return operands;
}

Expression Node(TokenStream& tokens, Kind kind, const Token& first, std::vector<Expression> operands) {
  Expression node{.kind = kind, .operands = std::move(operands), .where = tokens.Since(first)};
  for (const Expression& operand : node.operands) node.height = std::max(node.height, operand.height + 1);
  if (node.height > kMaxNesting) tokens.FailTooDeep(node.where);
  return node;
}

Expression Condition(TokenStream& tokens) { return Chain(tokens, "OR", Kind::kOr, Conjunction); }

Expression Arithmetic(TokenStream& tokens) { return LeftToRight(tokens, kSums, Product); }

Expression Argument(TokenStream& tokens) {
  const Token first = tokens.Peek();
  if (tokens.TakeIf("*")) return Node(tokens, Kind::kStar, first, {});
  if (!first.Is("..") && !tokens.Peek(1).Is("..")) return Arithmetic(tokens);
  Expression from = first.Is("..") ? Node(tokens, Kind::kOpenEnd, first, {}) : Column(tokens);
  tokens.Take();
  Expression to = first.Is("..") || ColumnIsNext(tokens) ? Column(tokens) : Node(tokens, Kind::kOpenEnd, first, {});
  return Node(tokens, Kind::kRange, first, Operands(std::move(from), std::move(to)));
}

}  // namespace sengi::pig::grammar
