#pragma once

#include <vector>

#include "pig-lite/parser/syntax.h"
#include "pig-lite/parser/token_stream.h"

// The rules that the parser's files share. After an error their results mean nothing; see TokenStream.
namespace sengi::pig::grammar {

// Calls `rule` for each item of a list with commas.
template <class Rule>
auto CommaList(TokenStream& tokens, Rule rule) {
  std::vector<decltype(rule(tokens))> items;
  do {
    items.push_back(rule(tokens));
  } while (tokens.TakeIf(","));
  return items;
}

// parse_schema.cc
bool IsTypeName(const Token& token);
syntax::Field Type(TokenStream& tokens);
// What follows AS.
syntax::Schema AsClause(TokenStream& tokens);

// parse_expression.cc
// A list in braces would copy its trees.
std::vector<syntax::Expression> Operands(syntax::Expression first, std::optional<syntax::Expression> second = {});
syntax::Expression Node(TokenStream& tokens, syntax::ExpressionKind kind, const Token& first,
                        std::vector<syntax::Expression> operands);
syntax::Expression Condition(TokenStream& tokens);
syntax::Expression Arithmetic(TokenStream& tokens);
// An expression, a range or `*`.
syntax::Expression Argument(TokenStream& tokens);

// parse_term.cc
syntax::Expression Term(TokenStream& tokens);
bool ColumnIsNext(TokenStream& tokens);
syntax::Expression Column(TokenStream& tokens);
// Words with dots between them.
std::string FunctionName(TokenStream& tokens);

// parse_foreach.cc
// What follows FOREACH and its input.
syntax::Foreach ForeachBody(TokenStream& tokens);
// What follows BY in ORDER and RANK.
std::vector<syntax::SortKey> SortKeys(TokenStream& tokens);

// parse_definition.cc
syntax::FunctionSpec FunctionSpec(TokenStream& tokens);
// The backticks alone.
syntax::StreamCommand StreamCommand(TokenStream& tokens);
// What follows DEFINE, except for a macro.
syntax::Define Define(TokenStream& tokens);

// parse_operation.cc
bool OperatorIsAt(TokenStream& tokens, size_t ahead);
syntax::Operation Operation(TokenStream& tokens);
std::vector<std::string> OperatorNames();

}  // namespace sengi::pig::grammar
