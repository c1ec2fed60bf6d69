#include <algorithm>

#include "base/text.h"
#include "pig-lite/functions/builtin.h"
#include "pig-lite/functions/pattern_argument.h"
#include "pig-lite/functions/piece_lists.h"
#include "pig-lite/parser/lexer.h"

namespace sengi::pig {
namespace {

using enum Type;
using Anchor = Regex::Anchor;

// Where a bad pattern would fail the job, a constant one is refused before it starts.
Result<> CheckConstantPattern(const Call& call) {
  if (const std::string* pattern = call.ConstantText(1)) {
    BOOST_OUTCOME_TRY(Regex::Compile(*pattern));
  }
  return Ok();
}

// DEFINE may pass 'true' to match the whole text, or 'false' to search in it.
Anchor AnchorOf(const Call& call, Anchor otherwise) {
  if (call.options.empty()) return otherwise;
  return AsciiLower(call.options[0]) == "true" ? Anchor::kBoth : Anchor::kNone;
}

// On a text of one line, `.*x.*` matches if x occurs, and a search for x skips ahead where `.*` would backtrack.
std::shared_ptr<const Regex> WithoutOuterWildcards(std::string_view pattern) {
  int depth = 0;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const bool unsafe =
        pattern[at] == '|' ? depth == 0 : pattern.substr(at).starts_with("(?") || pattern.substr(at).starts_with("\\Q");
    const bool hides_parenthesis =
        pattern[at] == '[' &&
        pattern.substr(at, pattern.find(']', at + 3) - at).find_first_of("()") != std::string_view::npos;
    if (unsafe || hides_parenthesis) return nullptr;
    if (pattern[at] == '\\') {
      ++at;
    } else if (pattern[at] == '(' || pattern[at] == ')') {
      depth += pattern[at] == '(' ? 1 : -1;
    }
  }
  const bool open_start = pattern.starts_with(".*") && pattern.find_first_of("?+", 2) != 2;
  if (open_start) pattern.remove_prefix(2);
  const bool open_end = pattern.ends_with(".*") && !pattern.ends_with("\\.*");
  if (open_end) pattern.remove_suffix(2);
  if (!open_start && !open_end) return nullptr;
  const Anchor one_side = open_start ? Anchor::kEnd : Anchor::kStart;
  const auto regex = Regex::Compile(pattern, open_start && open_end ? Anchor::kNone : one_side);
  return regex ? regex.value() : nullptr;
}

bool IsOneLine(std::string_view text) {
  return FindByte(text, [](ByteVector bytes) { return (bytes == '\n') | (bytes == '\r'); }) == text.size();
}

Result<Binding> BindMatches(const Call& call) {
  BOOST_OUTCOME_TRY(CheckConstantPattern(call));
  const PatternArgument pattern(call, Anchor::kBoth);
  const auto shortcut = call.ConstantText(1) != nullptr ? WithoutOuterWildcards(*call.ConstantText(1)) : nullptr;
  return Binding{{.type = kBoolean}, [=](const Inputs& in) -> Result<Column> {
                   Matcher whole = pattern.NewMatcher();
                   Matcher part(shortcut);
                   ColumnWriter<uint8_t> out(kBoolean, in.rows);
                   for (size_t row = 0; row < in.rows; ++row) {
                     const std::string_view text = in[0].Text(row);
                     if (in.AnyNull(row)) {
                       out.SetNull(row);
                     } else if (shortcut && IsOneLine(text)) {
                       out.Set(row, part.Find(text) ? 1 : 0);
                     } else {
                       BOOST_OUTCOME_TRY(pattern.Load(in, row, whole));
                       out.Set(row, whole.Find(text) ? 1 : 0);
                     }
                   }
                   BOOST_OUTCOME_TRY(whole.status());
                   BOOST_OUTCOME_TRY(part.status());
                   return out.Finish();
                 }};
}

Result<Column> Extract(const PatternArgument& pattern, const Inputs& in) {
  Matcher matcher = pattern.NewMatcher();
  TextWriter out(kChars, in.rows);
  out.Keep(in[0]);
  for (size_t row = 0; row < in.rows; ++row) {
    std::optional<std::string_view> group;
    if (!in[0].IsNull(row)) {
      BOOST_OUTCOME_TRY(pattern.Load(in, row, matcher));
      const int32_t index = in[2].Values<int32_t>()[row];
      if (in[2].IsNull(row) || index < 0) return Fail(Errc::kInvalidArgument, "the group's number is null or negative");
      if (static_cast<uint32_t>(index) <= matcher.regex().groups() && matcher.Find(in[0].Text(row)))
        group = matcher.Group(index);
    }
    group ? out.Set(row, *group) : out.SetNull(row);
  }
  BOOST_OUTCOME_TRY(matcher.status());
  return out.Finish();
}

Result<Binding> BindExtract(const Call& call) {
  BOOST_OUTCOME_TRY(CheckConstantPattern(call));
  return Binding{{.type = kChars}, std::bind_front(Extract, PatternArgument(call, AnchorOf(call, Anchor::kNone)))};
}

// A tuple of the first match's groups, or a bag of each match's first group.
Result<Column> ExtractMany(const PatternArgument& pattern, Type result, const Inputs& in) {
  Matcher matcher = pattern.NewMatcher();
  PieceLists out(in[0]);
  for (size_t row = 0; row < in.rows; ++row) {
    if (!in[0].IsNull(row)) {
      BOOST_OUTCOME_TRY(pattern.Load(in, row, matcher));
    }
    if (in[0].IsNull(row) || !matcher.Find(in[0].Text(row))) {
      out.AddNullRow();
      continue;
    }
    if (result == kTuple) {
      for (uint32_t group = 1; group <= matcher.regex().groups(); ++group) out.Add(matcher.Group(group));
    } else {
      if (matcher.regex().groups() == 0)
        return Fail(Errc::kInvalidArgument, "the pattern needs a group in parentheses");
      for (bool found = true; found; found = matcher.FindNext()) out.Add(matcher.Group(1));
    }
    out.EndRow();
  }
  BOOST_OUTCOME_TRY(matcher.status());
  return result == kTuple ? out.ToTuples() : out.ToBags();
}

Result<Binding> BindExtractAll(const Call& call) {
  BOOST_OUTCOME_TRY(CheckConstantPattern(call));
  return Binding{{.type = kTuple},
                 std::bind_front(ExtractMany, PatternArgument(call, AnchorOf(call, Anchor::kBoth)), kTuple)};
}

Result<Binding> BindSearch(const Call& call) {
  BOOST_OUTCOME_TRY(CheckConstantPattern(call));
  return Binding{{"bag_0", kBag, Schema{{"match", kChars}}}, std::bind_front(ExtractMany, PatternArgument(call), kBag)};
}

// Takes what follows a `$`: a name in braces, or as many digits as make a group's number.
std::optional<uint32_t> TakeGroupReference(std::string_view& rest, const Regex& regex) {
  if (const size_t close = rest.find('}'); rest.starts_with('{') && close != std::string_view::npos) {
    const std::string name(rest.substr(1, close - 1));
    rest.remove_prefix(close + 1);
    return regex.GroupNamed(name);
  }
  std::optional<uint32_t> number;
  for (; !rest.empty() && IsDigit(rest[0]); rest.remove_prefix(1)) {
    const uint32_t longer = number.value_or(0) * 10 + (rest[0] - '0');
    if (longer > regex.groups()) break;
    number = longer;
  }
  return number;
}

// False if the replacement is malformed.
bool AppendReplacement(std::string_view rest, const Matcher& matcher, ByteBuffer& out) {
  while (!rest.empty()) {
    const char next = rest[0];
    rest.remove_prefix(1);
    if (next == '$') {
      const std::optional<uint32_t> group = TakeGroupReference(rest, matcher.regex());
      if (!group) return false;
      out.Append(matcher.Group(*group).value_or(""));
    } else if (next != '\\') {
      out.Append(next);
    } else if (rest.empty()) {
      return false;
    } else {
      out.Append(rest[0]);
      rest.remove_prefix(1);
    }
  }
  return true;
}

Result<Column> Replace(const PatternArgument& pattern, const Inputs& in) {
  Matcher matcher = pattern.NewMatcher();
  ByteBuffer buffer;
  const auto append = [&](std::string_view padded) {
    buffer.Commit(CopyPadded(buffer.Reserve(padded.size()), padded));
  };
  TextWriter out(kChars, in.rows);
  out.Keep(in[0]);
  for (size_t row = 0; row < in.rows; ++row) {
    const std::string_view text = in[0].Text(row);
    if (in[0].IsNull(row) || !pattern.LoadOrWarn(in, row, matcher)) {
      out.SetNull(row);
      continue;
    }
    if (!matcher.Find(text)) {
      out.Set(row, text);
      continue;
    }
    buffer.Clear();
    size_t done = 0;
    bool valid = !in[2].IsNull(row);
    for (bool found = true; found && valid; found = matcher.FindNext()) {
      append({text.data() + done, matcher.begin() - done});
      valid = AppendReplacement(in[2].Text(row), matcher, buffer);
      done = matcher.end();
    }
    append(text.substr(done));
    if (!valid) in.Warn("the replacement is null, or has a `$` or `\\` that needs a backslash", in[2].Text(row));
    valid ? out.SetCopy(row, buffer.view()) : out.SetNull(row);
  }
  BOOST_OUTCOME_TRY(matcher.status());
  return out.Finish();
}

Result<Binding> BindReplace(const Call& call) {
  return Binding{{.type = kChars}, std::bind_front(Replace, PatternArgument(call))};
}

}  // namespace

void AddRegexFunctions(Builtins& builtins) {
  builtins.Add("MATCHES", {kChars, kChars}, BindMatches);
  builtins.Add("REGEX_EXTRACT", {kChars, kChars, kInt}, BindExtract).Named();
  builtins.Add("REGEX_EXTRACT_ALL", {kChars, kChars}, BindExtractAll).Named();
  builtins.Add("REGEX_SEARCH", {kChars, kChars}, BindSearch);
  builtins.Add("REPLACE", {kChars, kChars, kChars}, BindReplace);
}

}  // namespace sengi::pig
