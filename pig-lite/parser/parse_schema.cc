#include "pig-lite/parser/parse_schema.h"

#include <algorithm>

#include "base/text.h"
#include "pig-lite/parser/grammar.h"

namespace sengi::pig {
namespace {

using syntax::TypeName;

constexpr std::pair<std::string_view, TypeName> kTypes[] = {
    {"BYTEARRAY", TypeName::kBytearray},
    {"BOOLEAN", TypeName::kBoolean},
    {"INT", TypeName::kInt},
    {"LONG", TypeName::kLong},
    {"FLOAT", TypeName::kFloat},
    {"DOUBLE", TypeName::kDouble},
    {"BIGINTEGER", TypeName::kBiginteger},
    {"BIGDECIMAL", TypeName::kBigdecimal},
    {"DATETIME", TypeName::kDatetime},
    {"CHARARRAY", TypeName::kChararray},
    {"TUPLE", TypeName::kTuple},
    {"BAG", TypeName::kBag},
    {"MAP", TypeName::kMap},
};

constexpr std::pair<std::string_view, std::string_view> kForeignTypes[] = {
    {"STRING", "chararray"}, {"VARCHAR", "chararray"},  {"TEXT", "chararray"},     {"CHAR", "chararray"},
    {"INTEGER", "int"},      {"BIGINT", "long"},        {"DECIMAL", "bigdecimal"}, {"BOOL", "boolean"},
    {"DATE", "datetime"},    {"TIMESTAMP", "datetime"},
};

TypeName TypeNamed(const Token& token) {
  for (const auto& [name, type] : kTypes) {
    if (token.Is(name)) return type;
  }
  return TypeName::kUndeclared;
}

TypeName TypeOpenedBy(const Token& token) {
  if (token.Is("(")) return TypeName::kTuple;
  if (token.Is("{")) return TypeName::kBag;
  return token.Is("[") ? TypeName::kMap : TypeName::kUndeclared;
}

std::string TypeHint(const Token& token) {
  for (const auto& [foreign, ours] : kForeignTypes) {
    if (token.Is(foreign)) return fmt::format("Pig calls this type `{}`", ours);
  }
  std::vector<std::string> names;
  for (const auto& entry : kTypes) names.push_back(AsciiLower(entry.first));
  return DidYouMean(token.text, names);
}

syntax::Field Field(TokenStream& tokens) {
  const Token first = tokens.Peek();
  const bool unnamed = grammar::IsTypeName(first) || TypeOpenedBy(first) != TypeName::kUndeclared;
  if (unnamed && !tokens.Peek(1).Is(":")) return grammar::Type(tokens);
  syntax::Name name = tokens.TakeName("a field's name");
  if (grammar::IsTypeName(tokens.Peek())) {
    tokens.FailExpecting("`:`", fmt::format("write `{}:{}`", name.text, tokens.Peek().text));
  }
  syntax::Field field = tokens.TakeIf(":") ? grammar::Type(tokens) : syntax::Field();
  field.name = std::move(name.text);
  field.where = tokens.Since(first);
  return field;
}

syntax::Schema FieldsInParentheses(TokenStream& tokens) {
  tokens.Expect("(");
  if (tokens.TakeIf(")")) return {};
  syntax::Schema fields = grammar::CommaList(tokens, Field);
  if (!tokens.TakeIf(")")) tokens.FailExpecting("`,` or `)`");
  return fields;
}

// The one optional child of a bag or a map, with an optional name.
syntax::Schema Element(TokenStream& tokens, std::string_view open, std::string_view close) {
  tokens.Expect(open);
  std::string name;
  if (tokens.Peek(1).Is(":")) {
    if (!tokens.TakeIf("NULL")) name = tokens.TakeName("a name").text;
    tokens.Take();
  }
  if (tokens.TakeIf(close)) return {};
  syntax::Schema children;
  children.push_back(grammar::Type(tokens));
  children[0].name = std::move(name);
  tokens.Expect(close);
  return children;
}

}  // namespace

bool grammar::IsTypeName(const Token& token) { return TypeNamed(token) != TypeName::kUndeclared; }

syntax::Field grammar::Type(TokenStream& tokens) {
  const TokenStream::Nesting nesting(tokens);
  const Token first = tokens.Peek();
  syntax::Field field{.type = IsTypeName(first) ? TypeNamed(tokens.Take()) : TypeOpenedBy(first)};
  if (field.type == TypeName::kUndeclared) tokens.FailExpecting("a type", TypeHint(first));
  if (field.type == TypeName::kTuple) field.children = FieldsInParentheses(tokens);
  if (field.type == TypeName::kMap) field.children = Element(tokens, "[", "]");
  if (field.type == TypeName::kBag) {
    field.children = Element(tokens, "{", "}");
    if (!field.children.empty() && field.children[0].type != TypeName::kTuple) {
      tokens.Fail(field.children[0].where, "a bag holds tuples", "write {(name:type)}");
    }
  }
  field.where = tokens.Since(first);
  return field;
}

syntax::Schema grammar::AsClause(TokenStream& tokens) {
  if (tokens.Peek().Is("(")) return FieldsInParentheses(tokens);
  return {Field(tokens)};
}

Result<syntax::Schema> ParseSchemaText(std::string_view text) {
  TokenStream tokens(std::make_shared<Source>(Source{"schema", std::string(text)}), 0, text.size());
  syntax::Schema schema = grammar::CommaList(tokens, Field);
  if (tokens.Peek().kind != TokenKind::kEnd) tokens.FailExpecting("`,`");
  BOOST_OUTCOME_TRY(tokens.Finish());
  return schema;
}

}  // namespace sengi::pig
