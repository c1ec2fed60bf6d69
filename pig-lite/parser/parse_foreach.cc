#include "pig-lite/parser/grammar.h"

namespace sengi::pig::grammar {
namespace {

using syntax::Expression;
using syntax::ExpressionKind;
using syntax::NestedStatement;

syntax::GenerateItem GenerateItem(TokenStream& tokens) {
  syntax::GenerateItem item{.flatten = tokens.TakeIf("FLATTEN")};
  if (item.flatten) {
    tokens.Expect("(");
    item.value = Arithmetic(tokens);
    tokens.Expect(")");
  } else {
    item.value = Argument(tokens);
  }
  if (tokens.TakeIf("AS")) item.as = AsClause(tokens);
  for (const std::string_view comparison : {"==", "!=", "<", "<=", ">", ">=", "IS", "MATCHES"}) {
    if (tokens.Peek().Is(comparison)) tokens.FailExpecting("`,` or `;`", "write (condition ? true : false)");
  }
  return item;
}

std::vector<syntax::GenerateItem> Generate(TokenStream& tokens) {
  tokens.Expect("GENERATE");
  return CommaList(tokens, GenerateItem);
}

bool IsColumn(const Expression& expression) {
  return expression.kind == ExpressionKind::kName || expression.kind == ExpressionKind::kPosition;
}

syntax::SortKey SortKey(TokenStream& tokens) {
  const bool parenthesised = tokens.TakeIf("(");
  syntax::SortKey key{Argument(tokens)};
  if (!IsColumn(key.column) && key.column.kind != ExpressionKind::kRange && key.column.kind != ExpressionKind::kStar) {
    tokens.Fail(key.column.where, "only fields can be sort keys", "compute the value in a FOREACH first");
  }
  key.descending = !tokens.TakeIf("ASC") && tokens.TakeIf("DESC");
  if (parenthesised) tokens.Expect(")", "list several keys without parentheses");
  return key;
}

Expression NestedInput(TokenStream& tokens) {
  const Token first = tokens.Peek();
  Expression bag = Column(tokens);
  if (!tokens.TakeIf(".")) return bag;
  const bool several = tokens.TakeIf("(");
  std::vector<Expression> operands = several ? CommaList(tokens, Column) : Operands(Column(tokens));
  if (several) tokens.Expect(")");
  operands.insert(operands.begin(), std::move(bag));
  return Node(tokens, ExpressionKind::kProject, first, std::move(operands));
}

NestedStatement Nested(TokenStream& tokens) {
  using Kind = NestedStatement::Kind;
  NestedStatement statement{.alias = tokens.TakeName("an assignment or GENERATE")};
  // A later mention of it is masked if a relation of the macro has the same name.
  statement.alias.text = tokens.AsField(statement.alias.text);
  tokens.Expect("=");
  const auto starts = [&](std::string_view keyword, Kind kind) {
    if (!tokens.TakeIf(keyword)) return false;
    statement.kind = kind;
    statement.inputs = kind == Kind::kCross ? CommaList(tokens, NestedInput) : Operands(NestedInput(tokens));
    return true;
  };
  const Token first = tokens.Peek();
  if (starts("FILTER", Kind::kFilter)) {
    tokens.Expect("BY");
    statement.argument = Condition(tokens);
  } else if (starts("ORDER", Kind::kOrder)) {
    tokens.Expect("BY");
    statement.keys = SortKeys(tokens);
  } else if (starts("LIMIT", Kind::kLimit)) {
    statement.argument = Arithmetic(tokens);
  } else if (starts("FOREACH", Kind::kForeach)) {
    statement.generate = Generate(tokens);
  } else if (!starts("DISTINCT", Kind::kDistinct) && !starts("CROSS", Kind::kCross)) {
    if (OperatorIsAt(tokens, 0) && tokens.NameIsAt(1)) {
      tokens.Fail(tokens.Where(first), fmt::format("{} cannot be used inside a FOREACH", first.text),
                  "a block takes FILTER, ORDER, DISTINCT, LIMIT, CROSS and FOREACH");
    }
    statement.argument = Arithmetic(tokens);
  }
  tokens.Expect(";");
  return statement;
}

}  // namespace

syntax::Foreach ForeachBody(TokenStream& tokens) {
  syntax::Foreach body;
  const bool has_block = tokens.TakeIf("{");
  while (has_block && tokens.Peek().kind != TokenKind::kEnd && !tokens.Peek().Is("GENERATE")) {
    body.block.push_back(Nested(tokens));
  }
  body.generate = Generate(tokens);
  if (has_block) {
    tokens.Expect(";");
    tokens.Expect("}", "GENERATE is the last statement of a block");
  }
  return body;
}

std::vector<syntax::SortKey> SortKeys(TokenStream& tokens) {
  std::vector<syntax::SortKey> keys = CommaList(tokens, SortKey);
  if (tokens.Peek().Is("USING")) tokens.FailUnsupported(tokens.Where(tokens.Peek()), "ORDER with a Java comparator");
  return keys;
}

}  // namespace sengi::pig::grammar
