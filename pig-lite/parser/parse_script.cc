#include "pig-lite/parser/parse_script.h"

#include "pig-lite/parser/extent.h"
#include "pig-lite/parser/grammar.h"

namespace sengi::pig {
namespace {

syntax::Command ParseCommand(const std::shared_ptr<const Source>& source, const Extent& extent) {
  syntax::Command command;
  for (const Token& token : CommandWords(source->text, extent.begin)) {
    syntax::Name word{std::string(token.kind == TokenKind::kString ? WithoutQuotes(token.text) : token.text),
                      {source, static_cast<uint32_t>(token.offset), static_cast<uint32_t>(token.text.size())}};
    if (command.verb.text.empty()) {
      command.verb = {std::string(VerbOf(word.text)), word.where};
    } else {
      command.words.push_back(std::move(word));
    }
  }
  return command;
}

std::string PlainName(TokenStream& tokens) { return tokens.TakeName("a name").text; }

MacroDefinition ParseMacro(TokenStream& tokens) {
  MacroDefinition macro{tokens.TakeName("the macro's name")};
  tokens.Expect("(");
  if (!tokens.Peek().Is(")")) macro.parameters = grammar::CommaList(tokens, PlainName);
  tokens.Expect(")");
  tokens.Expect("RETURNS", "a macro without results has RETURNS void");
  if (!tokens.TakeIf("VOID")) macro.results = grammar::CommaList(tokens, PlainName);
  const Token open = tokens.Peek();
  tokens.Expect("{");
  for (int depth = 1; depth > 0;) {
    const Token token = tokens.Take();
    if (token.Is("{") || token.Is("}")) depth += token.Is("{") ? 1 : -1;
    if (token.kind == TokenKind::kEnd) {
      tokens.Fail(tokens.Where(open), "this brace is never closed");
      return macro;
    }
  }
  macro.body = tokens.Since(open);
  ++macro.body.offset;
  macro.body.length -= 2;
  return macro;
}

std::string MacroArgument(TokenStream& tokens) {
  const Token token = tokens.Peek();
  if (token.kind == TokenKind::kString) return std::string(WithoutQuotes(tokens.Take().text));
  if (token.kind == TokenKind::kNumber || token.kind == TokenKind::kPosition) return std::string(tokens.Take().text);
  return tokens.TakeName("an alias, a number or a string").text;
}

MacroCall ParseMacroCall(TokenStream& tokens, const std::vector<syntax::Name>& results) {
  MacroCall call{tokens.TakeName("a macro's name")};
  for (const syntax::Name& result : results) call.results.push_back(result.text);
  tokens.Expect("(");
  if (!tokens.Peek().Is(")")) call.arguments = grammar::CommaList(tokens, MacroArgument);
  tokens.Expect(")");
  return call;
}

ParsedStatement::Meaning ParseAssignment(TokenStream& tokens) {
  std::vector<syntax::Name> aliases;
  if (tokens.Peek(1).Is("=") || tokens.Peek(1).Is(",")) {
    aliases = grammar::CommaList(tokens, [](TokenStream& in) { return in.TakeName("an alias"); });
    tokens.Expect("=");
  } else {
    tokens.TakeIf("=>");
  }
  if (aliases.size() > 1 || (tokens.Peek(1).Is("(") && tokens.NameIsAt() && !grammar::OperatorIsAt(tokens, 2))) {
    return ParseMacroCall(tokens, aliases);
  }
  syntax::Operation operation;
  if (!aliases.empty() && tokens.NameIsAt() && tokens.Peek(1).Is(";")) {
    const syntax::Name from = tokens.AsRelation(tokens.TakeName("a relation"));
    operation = {.inputs = {{from}}, .body = syntax::Realias{}, .where = from.where};
  } else {
    operation = grammar::Operation(tokens);
  }
  if (!aliases.empty()) operation.alias = tokens.AsRelation(aliases[0]);
  return syntax::Statement(std::move(operation));
}

ParsedStatement::Meaning ParseLatin(TokenStream& tokens) {
  if (!tokens.Peek(1).Is("=")) {
    if (tokens.TakeIf("IMPORT")) return Import{tokens.TakeString("a path")};
    if (tokens.TakeIf("DEFINE")) {
      if (tokens.Peek(1).Is("(")) return ParseMacro(tokens);
      return syntax::Statement(grammar::Define(tokens));
    }
  }
  return ParseAssignment(tokens);
}

// Whether the statement is plainly neither Pig Latin nor a command, which is then reported.
bool RefuseStranger(TokenStream& tokens) {
  const Token first = tokens.Peek();
  const bool starts_latin = first.Is("STORE") || first.Is("SPLIT") || first.Is("ASSERT") || first.Is("DEFINE") ||
                            first.Is("IMPORT") || first.Is("=>");
  const Token second = tokens.Peek(1);
  if (starts_latin || (first.kind == TokenKind::kWord && (second.Is("=") || second.Is(",") || second.Is("(")))) {
    return false;
  }
  std::vector<std::string> starts(CommandVerbs().begin(), CommandVerbs().end());
  starts.insert(starts.end(), {"STORE", "SPLIT", "ASSERT", "DEFINE", "IMPORT"});
  std::string hint = DidYouMean(first.text, starts);
  if (grammar::OperatorIsAt(tokens, 0)) hint = fmt::format("give the result a name: `rows = {} ...`", first.text);
  if (first.Is("PARALLEL")) hint = "PARALLEL belongs before the semicolon of GROUP, JOIN, ORDER, DISTINCT or CROSS";
  if (first.Is("#") || first.Is("/")) hint = "a comment starts with `--`";
  tokens.FailExpecting("a statement", hint);
  return true;
}

}  // namespace

Result<std::vector<ParsedStatement>> ParseScript(const std::shared_ptr<const Source>& source, AliasMask* mask) {
  const std::string_view text = source->text;
  std::vector<ParsedStatement> statements;
  for (Extent extent = FindStatement(text, 0); extent.kind != Extent::Kind::kNothing;
       extent = FindStatement(text, extent.end)) {
    const Location where{source, static_cast<uint32_t>(extent.begin), static_cast<uint32_t>(extent.end - extent.begin)};
    if (extent.kind == Extent::Kind::kCommand) {
      statements.push_back({syntax::Statement(ParseCommand(source, extent)), where});
      continue;
    }
    TokenStream tokens(source, extent.begin, extent.end, mask);
    if (tokens.TakeIf(";")) continue;
    const bool stranger = RefuseStranger(tokens);
    statements.push_back({ParseLatin(tokens), where});
    const bool ended_by_brace = extent.complete && text[extent.end - 1] == '}' && tokens.Peek().kind == TokenKind::kEnd;
    if (!ended_by_brace) tokens.Expect(";");
    if (Result<> outcome = tokens.Finish(); !outcome) {
      return stranger || !extent.complete ? Error{kNotAStatement, outcome.error().detail} : outcome.error();
    }
  }
  return statements;
}

}  // namespace sengi::pig
