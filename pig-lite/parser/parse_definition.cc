#include "pig-lite/parser/grammar.h"

namespace sengi::pig::grammar {
namespace {

std::string Path(TokenStream& tokens) { return tokens.TakeString("a path").text; }

syntax::StreamCommand::Channel Channel(TokenStream& tokens) {
  syntax::StreamCommand::Channel channel;
  if (!tokens.TakeIf("STDIN") && !tokens.TakeIf("STDOUT")) channel.file = Path(tokens);
  if (tokens.TakeIf("USING")) channel.format = FunctionSpec(tokens);
  return channel;
}

void CommandClauses(TokenStream& tokens, syntax::StreamCommand& command) {
  const auto opens = [&](std::string_view keyword) {
    if (!tokens.TakeIf(keyword)) return false;
    tokens.Expect("(");
    return true;
  };
  while (true) {
    if (opens("SHIP")) {
      if (!tokens.Peek().Is(")")) command.ship = CommaList(tokens, Path);
    } else if (opens("CACHE")) {
      command.cache = CommaList(tokens, Path);
    } else if (opens("INPUT")) {
      command.input = CommaList(tokens, Channel).front();
    } else if (opens("OUTPUT")) {
      command.outputs = CommaList(tokens, Channel);
    } else if (opens("STDERR")) {
      // A command's errors go to Pig's own standard error, so there are no task logs to keep.
      if (!tokens.Peek().Is(")")) Path(tokens);
      if (tokens.TakeIf("LIMIT")) tokens.TakeCount("a number of tasks");
    } else {
      return;
    }
    tokens.Expect(")");
  }
}

}  // namespace

syntax::FunctionSpec FunctionSpec(TokenStream& tokens) {
  const Token first = tokens.Peek();
  syntax::FunctionSpec spec{FunctionName(tokens)};
  if (tokens.TakeIf("(") && !tokens.TakeIf(")")) {
    spec.arguments = CommaList(tokens, [](TokenStream& in) { return in.TakeString("an argument", true).text; });
    tokens.Expect(")");
  }
  spec.where = tokens.Since(first);
  return spec;
}

syntax::StreamCommand StreamCommand(TokenStream& tokens) {
  const Token token = tokens.Take();
  return {.command = std::string(token.text.substr(1, token.text.size() - 2)), .where = tokens.Where(token)};
}

syntax::Define Define(TokenStream& tokens) {
  syntax::Name name = tokens.TakeName("a name");
  if (tokens.Peek().kind != TokenKind::kBackticks) return {std::move(name), FunctionSpec(tokens)};
  syntax::StreamCommand command = StreamCommand(tokens);
  CommandClauses(tokens, command);
  return {std::move(name), std::move(command)};
}

}  // namespace sengi::pig::grammar
