#include "pig-lite/parser/parameters.h"

#include <algorithm>

#include "base/child_process.h"
#include "base/text.h"
#include "pig-lite/parser/extent.h"
#include "pig-lite/parser/limits.h"

namespace sengi::pig {
namespace {

constexpr size_t kNone = std::string_view::npos;

Location Stretch(const std::shared_ptr<const Source>& source, size_t begin, size_t end) {
  return {source, static_cast<uint32_t>(begin), static_cast<uint32_t>(end - begin)};
}

Error ErrorOfKind(Errc code, const Location& where, std::string_view message, std::string_view hint = {}) {
  return {code, ErrorAt(where, message, hint).detail};
}

size_t Skip(std::string_view text, size_t at, std::string_view characters) {
  return std::min(text.size(), text.find_first_not_of(characters, at));
}

size_t LineEnd(std::string_view text, size_t at) { return std::min(text.size(), text.find_first_of("\r\n", at)); }

// The parameter's name that starts at `at`, if any.
std::string_view NameAt(std::string_view text, size_t at) {
  size_t end = Skip(text, at, "_");
  if (end == text.size() || !IsLetter(text[end])) return {};
  while (end < text.size() && IsWordCharacter(text[end])) ++end;
  return text.substr(at, end - at);
}

size_t ClosingQuote(std::string_view text, char quote) {
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] == quote && (quote == '`' || text[at - 1] != '\\')) return at;
  }
  return kNone;
}

Result<std::string> OutputOf(const std::string& command, const Location& where) {
  Result<ChildOutput> child = RunAndCapture({"bash", "-c", "exec " + command}, kMaxScriptBytes);
  if (!child) return ErrorOfKind(kFailedBackticks, where, child.error().Message());
  if (child.value().status == 0) return std::string(Trim(child.value().output));
  return ErrorOfKind(kFailedBackticks, where, fmt::format("this command ended with status {}", child.value().status));
}

}  // namespace

std::string WithoutEscapesOf(char quote, std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\' || at + 1 == text.size() || text[at + 1] != quote) result += text[at];
  }
  return result;
}

Result<> Parameters::AddDefinitions(const std::shared_ptr<const Source>& source) {
  const std::string_view text = source->text;
  size_t at = text.starts_with("\uFEFF") ? 3 : 0;
  while ((at = Skip(text, at, " \t\r\n")) < text.size()) {
    if (text[at] == '#') {
      at = LineEnd(text, at);
      continue;
    }
    const std::string_view name = NameAt(text, at);
    const size_t equals = Skip(text, at + name.size(), " \t");
    if (name.empty() || !text.substr(equals).starts_with('=')) {
      return ErrorOfKind(kBadParameterSyntax, Stretch(source, at, LineEnd(text, at)), "expected name=value");
    }
    BOOST_OUTCOME_TRY(at, Define(name, Stretch(source, Skip(text, equals + 1, " \t"), text.size()), false, true));
  }
  return Ok();
}

void Parameters::Set(std::string name, std::string value) { values_[std::move(name)] = std::move(value); }

Result<std::shared_ptr<const Source>> Parameters::Substitute(const std::shared_ptr<const Source>& source) {
  const std::string_view text = source->text;
  if (text.size() > kMaxScriptBytes) {
    return Fail(Errc::kInvalidArgument, "{} is longer than {} bytes", source->name, kMaxScriptBytes);
  }
  std::string out;
  size_t done = 0;
  const auto replace = [&](size_t begin, size_t end) {
    out += text.substr(done, begin - done);
    done = end;
    return Replace(Stretch(source, begin, end), out);
  };
  for (Extent extent = FindStatement(text, 0); extent.kind != Extent::Kind::kNothing;
       extent = FindStatement(text, extent.end)) {
    if (extent.kind == Extent::Kind::kDirective) {
      out += text.substr(done, extent.begin - done);
      BOOST_OUTCOME_TRY(done, RunDirective(Stretch(source, extent.begin, text.size())));
      extent.end = done;
      out.append(std::count(text.begin() + extent.begin, text.begin() + done, '\n'), '\n');
    } else if (extent.kind == Extent::Kind::kCommand) {
      BOOST_OUTCOME_TRY(replace(extent.begin, extent.end));
    } else if (extent.kind == Extent::Kind::kLatin) {
      // Tokens that touch are replaced together, which leaves out the comments between the others.
      const std::string_view statement = text.substr(0, extent.end);
      size_t run = extent.begin;
      for (Token token = Lex(statement, run); token.kind != TokenKind::kEnd;) {
        const Token next = LexAfter(statement, token);
        if (next.offset != token.End() || next.kind == TokenKind::kEnd) {
          BOOST_OUTCOME_TRY(replace(std::exchange(run, next.offset), token.End()));
        }
        token = next;
      }
    }
  }
  out += text.substr(done);
  return std::make_shared<const Source>(Source{source->name, std::move(out), source->first_line, source->macro_call});
}

Result<> Parameters::Replace(const Location& stretch, std::string& out) const {
  const std::string_view text = stretch.Text();
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\\$")) {
      out += text[++at];
      continue;
    }
    const bool braced = text.substr(at).starts_with("${");
    const std::string_view name = text[at] == '$' ? NameAt(text, at + (braced ? 2 : 1)) : "";
    if (name.empty() || (braced && !text.substr(at + 2 + name.size()).starts_with('}'))) {
      out += text[at];
      continue;
    }
    const size_t length = name.size() + (braced ? 3 : 1);
    const Location where = Stretch(stretch.source, stretch.offset + at, stretch.offset + at + length);
    const auto found = values_.find(name);
    if (found == values_.end()) {
      std::vector<std::string> names;
      for (const auto& entry : values_) names.push_back(entry.first);
      std::string hint = DidYouMean(name, names);
      if (hint.empty())
        hint = fmt::format("pass `-p {0}=VALUE`, add `%default {0} VALUE`, or write `\\$` for `$`", name);
      return ErrorOfKind(kUndefinedParameter, where, fmt::format("undefined parameter `{}`", name), hint);
    }
    if (out.size() + found->second.size() > kMaxScriptBytes) {
      return ErrorAt(where, fmt::format("with its parameters replaced, the text is over {} bytes", kMaxScriptBytes));
    }
    out += found->second;
    at += length - 1;
  }
  return Ok();
}

Result<size_t> Parameters::Define(std::string_view name, const Location& value, bool in_script, bool overwrite) {
  const std::string_view text = value.Text();
  const char quote = text.empty() ? '\0' : text.front();
  const bool quoted = quote == '\'' || quote == '"' || quote == '`';
  std::string_view body;
  size_t length = 0;
  if (quoted) {
    const size_t close = ClosingQuote(text, quote);
    if (close == kNone) return ErrorOfKind(kBadParameterSyntax, value, "this quote is never closed");
    body = text.substr(1, close - 1);
    length = close + 1;
  } else if (const Token token = Lex(text, 0); QuoteLength(text) != 0 && token.kind == TokenKind::kString) {
    body = WithoutQuotes(token.text);
    length = token.End();
  } else {
    // As in Apache Pig, a semicolon after a bare value is part of it.
    body = text.substr(0, text.find_first_of(in_script ? " \t\r\n" : "\r\n"));
    length = body.size();
    if (body.empty() && in_script) return ErrorOfKind(kBadParameterSyntax, value, "expected a value");
  }
  if (overwrite || !values_.contains(name)) {
    const size_t begin = value.offset + (body.data() - text.data());
    std::string result;
    BOOST_OUTCOME_TRY(Replace(Stretch(value.source, begin, begin + body.size()), result));
    if (quote == '`') {
      BOOST_OUTCOME_TRY(result, OutputOf(result, Stretch(value.source, value.offset, value.offset + length)));
    } else if (quoted) {
      result = WithoutEscapesOf(quote, result);
    }
    Set(std::string(name), std::move(result));
  }
  return value.offset + length;
}

Result<size_t> Parameters::RunDirective(const Location& directive) {
  constexpr std::string_view kDeclare = "%declare";
  const std::string_view text = directive.source->text;
  const size_t name_at = Skip(text, directive.offset + kDeclare.size(), " \t");
  const std::string_view name = NameAt(text, name_at);
  const size_t value_at = Skip(text, name_at + name.size(), " \t");
  if (name.empty() || text.substr(value_at).starts_with("= ")) {
    return ErrorOfKind(kBadParameterSyntax, Stretch(directive.source, name_at, LineEnd(text, name_at)),
                       "expected a name and a value", "write `%declare NAME 'value'`");
  }
  return Define(name, Stretch(directive.source, value_at, text.size()), true,
                AsciiLower(directive.Text().substr(0, kDeclare.size())) == kDeclare);
}

}  // namespace sengi::pig
