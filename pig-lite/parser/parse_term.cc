// What operators apply to: literals, fields, calls, casts, CASE and everything in brackets.

#include <algorithm>

#include "base/text.h"
#include "pig-lite/parser/grammar.h"

namespace sengi::pig::grammar {
namespace {

using syntax::Expression;
using Kind = syntax::ExpressionKind;

bool IsLiteral(const Expression& expression) { return expression.kind <= Kind::kMap; }

Expression Leaf(TokenStream& tokens, Kind kind, const Token& first, std::string text) {
  Expression leaf = Node(tokens, kind, first, {});
  leaf.text = std::move(text);
  return leaf;
}

Expression Call(TokenStream& tokens, const Token& first, std::string name, std::vector<Expression> arguments) {
  Expression call = Node(tokens, Kind::kCall, first, std::move(arguments));
  call.text = std::move(name);
  return call;
}

Expression Number(TokenStream& tokens) {
  constexpr std::pair<std::string_view, Kind> kSuffixes[] = {
      {"l", Kind::kLong}, {"f", Kind::kFloat}, {"bi", Kind::kBiginteger}, {"bd", Kind::kBigdecimal}};
  const Token token = tokens.Take();
  std::string digits = AsciiLower(token.text);
  const bool whole = digits.find_first_of(".e") == std::string::npos;
  Kind kind = whole ? Kind::kInt : Kind::kDouble;
  for (const auto& [suffix, suffix_kind] : kSuffixes) {
    if (!digits.ends_with(suffix)) continue;
    kind = suffix_kind;
    digits.resize(digits.size() - suffix.size());
  }
  if (!whole && (kind == Kind::kLong || kind == Kind::kBiginteger)) {
    tokens.Fail(tokens.Where(token), "this suffix is for whole numbers");
  } else if ((kind == Kind::kInt || kind == Kind::kLong) && !ParseInteger<int64_t>(digits)) {
    tokens.Fail(tokens.Where(token), "this number is too large for a long", "end it with BI to make a biginteger");
  } else if (kind == Kind::kInt && !ParseInteger<int32_t>(digits)) {
    tokens.Fail(tokens.Where(token), "this number is too large for an int", fmt::format("write `{}L`", digits));
  }
  return Leaf(tokens, kind, token, std::move(digits));
}

Expression String(TokenStream& tokens, std::string_view what) {
  const Token first = tokens.Peek();
  return Leaf(tokens, Kind::kString, first, tokens.TakeString(what).text);
}

Expression Projections(TokenStream& tokens, const Token& first, Expression base) {
  while (true) {
    if (tokens.TakeIf(".")) {
      const bool several = tokens.TakeIf("(");
      std::vector<Expression> operands = several ? CommaList(tokens, Column) : Operands(Column(tokens));
      if (several) tokens.Expect(")");
      operands.insert(operands.begin(), std::move(base));
      base = Node(tokens, Kind::kProject, first, std::move(operands));
    } else if (tokens.TakeIf("#")) {
      Expression key = tokens.TakeIf("NULL") ? Node(tokens, Kind::kNull, first, {}) : String(tokens, "a map's key");
      base = Node(tokens, Kind::kLookUp, first, Operands(std::move(base), std::move(key)));
    } else {
      return base;
    }
  }
}

size_t CountNodes(const Expression& expression) {
  size_t count = 1;
  for (const Expression& operand : expression.operands) count += CountNodes(operand);
  return count;
}

Expression Case(TokenStream& tokens, const Token& first) {
  std::optional<Expression> subject;
  if (!tokens.Peek().Is("WHEN")) subject = Arithmetic(tokens);
  std::vector<Expression> operands;
  do {
    tokens.Expect("WHEN");
    if (subject) {
      const Token value = tokens.Peek();
      tokens.CountRepeatedNodes(subject->where, CountNodes(*subject));
      operands.push_back(Node(tokens, Kind::kEqual, value, Operands(*subject, Arithmetic(tokens))));
    } else {
      operands.push_back(Condition(tokens));
    }
    tokens.Expect("THEN");
    operands.push_back(Arithmetic(tokens));
  } while (tokens.Peek().Is("WHEN"));
  if (tokens.TakeIf("ELSE")) operands.push_back(Arithmetic(tokens));
  tokens.Expect("END");
  return Node(tokens, Kind::kCase, first, std::move(operands));
}

// After the opening parenthesis. `([])m` is a cast, but `([])` alone is a tuple.
bool CastIsNext(TokenStream& tokens) {
  if (!tokens.Peek().Is("[")) return IsTypeName(tokens.Peek());
  return IsTypeName(tokens.Peek(1)) || (tokens.Peek(1).Is("]") && tokens.Peek(2).Is(")") &&
                                        (tokens.NameIsAt(3) || tokens.Peek(3).kind == TokenKind::kPosition));
}

Expression Cast(TokenStream& tokens, const Token& first) {
  syntax::Field type = Type(tokens);
  tokens.Expect(")");
  Expression cast = Node(tokens, Kind::kCast, first, Operands(Term(tokens)));
  cast.type = std::move(type);
  return cast;
}

Expression Parenthesised(TokenStream& tokens, const Token& first) {
  if (tokens.TakeIf(")")) return Node(tokens, Kind::kTuple, first, {});
  const bool several_fields = tokens.Peek().Is("*") || tokens.Peek().Is("..") || tokens.Peek(1).Is("..");
  std::vector<Expression> items = Operands(several_fields ? Argument(tokens) : Condition(tokens));
  if (tokens.TakeIf("?")) {
    items.push_back(Arithmetic(tokens));
    tokens.Expect(":");
    items.push_back(Arithmetic(tokens));
    tokens.Expect(")", "each conditional needs parentheses of its own");
    return Node(tokens, Kind::kConditional, first, std::move(items));
  }
  while (tokens.TakeIf(",")) items.push_back(Argument(tokens));
  tokens.Expect(")");
  if (std::ranges::all_of(items, IsLiteral)) return Node(tokens, Kind::kTuple, first, std::move(items));
  if (items.size() == 1 && !several_fields) return std::move(items[0]);
  return Call(tokens, first, "TOTUPLE", std::move(items));
}

Expression Bag(TokenStream& tokens, const Token& first) {
  std::vector<Expression> items;
  if (!tokens.Peek().Is("}")) items = CommaList(tokens, Argument);
  tokens.Expect("}");
  const bool constant = std::ranges::all_of(items, [](const Expression& item) { return item.kind == Kind::kTuple; });
  return constant ? Node(tokens, Kind::kBag, first, std::move(items)) : Call(tokens, first, "TOBAG", std::move(items));
}

Expression Map(TokenStream& tokens, const Token& first) {
  std::vector<Expression> items;
  const bool pairs = tokens.Peek().kind == TokenKind::kString && tokens.Peek(1).Is("#");
  if (pairs) {
    do {
      items.push_back(String(tokens, "a map's key"));
      tokens.Expect("#");
      items.push_back(Term(tokens));
    } while (tokens.TakeIf(","));
  } else if (!tokens.Peek().Is("]")) {
    items = CommaList(tokens, Argument);
  }
  tokens.Expect("]");
  const bool constant = items.empty() || (pairs && std::ranges::all_of(items, IsLiteral));
  return constant ? Node(tokens, Kind::kMap, first, std::move(items)) : Call(tokens, first, "TOMAP", std::move(items));
}

bool CallIsNext(TokenStream& tokens) {
  for (size_t at = 0; tokens.Peek(at).kind == TokenKind::kWord; at += 2) {
    const Token after = tokens.Peek(at + 1);
    if (!after.Is(".") && !after.Is("$")) return after.Is("(");
  }
  return false;
}

Expression FunctionCall(TokenStream& tokens) {
  const Token first = tokens.Peek();
  if (first.Is("FLATTEN")) tokens.Fail(tokens.Where(first), "FLATTEN must be a whole item of GENERATE");
  std::string name = FunctionName(tokens);
  tokens.Expect("(");
  if (tokens.Peek().Is("DISTINCT")) {
    tokens.FailExpecting("an argument", "use a block: FOREACH g { d = DISTINCT bag.field; GENERATE COUNT(d); }");
  }
  std::vector<Expression> arguments;
  if (!tokens.Peek().Is(")")) arguments = CommaList(tokens, Argument);
  if (!tokens.TakeIf(")")) tokens.FailExpecting("`,` or `)`");
  return Call(tokens, first, std::move(name), std::move(arguments));
}

Expression Primary(TokenStream& tokens) {
  const Token first = tokens.Peek();
  if (first.kind == TokenKind::kNumber) return Number(tokens);
  if (first.kind == TokenKind::kString) return String(tokens, "a string");
  if (tokens.TakeIf("NULL")) return Node(tokens, Kind::kNull, first, {});
  if (tokens.TakeIf("TRUE") || tokens.TakeIf("FALSE")) {
    return Leaf(tokens, Kind::kBoolean, first, AsciiLower(first.text));
  }
  if (tokens.TakeIf("CASE")) return Case(tokens, first);
  if (tokens.TakeIf("(")) return CastIsNext(tokens) ? Cast(tokens, first) : Parenthesised(tokens, first);
  if (tokens.TakeIf("{")) return Bag(tokens, first);
  if (tokens.TakeIf("[")) return Map(tokens, first);
  if (first.Is("INVOKE")) tokens.FailUnsupported(tokens.Where(first), "INVOKE");
  if (CallIsNext(tokens)) return FunctionCall(tokens);
  if (first.kind != TokenKind::kWord && first.kind != TokenKind::kPosition) tokens.FailExpecting("an expression");
  return Column(tokens);
}

}  // namespace

Expression Term(TokenStream& tokens) {
  const TokenStream::Nesting nesting(tokens);
  const Token first = tokens.Peek();
  if (tokens.TakeIf("-")) return Node(tokens, Kind::kNegate, first, Operands(Term(tokens)));
  return Projections(tokens, first, Primary(tokens));
}

bool ColumnIsNext(TokenStream& tokens) {
  return tokens.Peek().kind == TokenKind::kPosition || tokens.Peek().Is("GROUP") || tokens.NameIsAt();
}

Expression Column(TokenStream& tokens) {
  const Token first = tokens.Peek();
  if (tokens.TakeIf("GROUP")) return Leaf(tokens, Kind::kName, first, "group");
  if (first.kind != TokenKind::kPosition) {
    return Leaf(tokens, Kind::kName, first, tokens.AsField(tokens.TakeName("a field").text));
  }
  const std::optional<int32_t> position = ParseInteger<int32_t>(tokens.Take().text.substr(1));
  if (!position) tokens.Fail(tokens.Where(first), "this position is too large");
  Expression column = Node(tokens, Kind::kPosition, first, {});
  column.position = position.value_or(0);
  return column;
}

std::string FunctionName(TokenStream& tokens) {
  std::string name;
  while (true) {
    if (tokens.Peek().kind != TokenKind::kWord) tokens.FailExpecting("a function's name");
    name += tokens.Take().text;
    if (!tokens.Peek().Is(".") && !tokens.Peek().Is("$")) return name;
    name += tokens.Take().text;
  }
}

}  // namespace sengi::pig::grammar
