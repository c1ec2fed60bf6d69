#include "fsshell/arguments.h"

#include <algorithm>

#include "base/text.h"

namespace sengi::fsshell {
namespace {

std::string_view NameIn(std::string_view rule) { return rule.substr(0, rule.find_first_of("=~+*")); }

}  // namespace

Result<Arguments> Arguments::Parse(const Syntax& syntax, std::span<const std::string> words) {
  Arguments arguments;
  arguments.operands.assign(words.begin(), words.end());
  const std::vector<std::string_view> rules = Split(syntax.flags, ' ');
  for (const std::string_view rule : rules) {
    if (!rule.ends_with('~') && !rule.ends_with('+')) continue;
    BOOST_OUTCOME_TRY(arguments.TakeFromAnyPlace(rule));
  }
  BOOST_OUTCOME_TRY(arguments.TakeLeading(rules, syntax.min_operands));
  const size_t count = arguments.operands.size();
  if (count < syntax.min_operands) {
    return Fail(Errc::kIllegalArgument, "Not enough arguments: expected {} but got {}", syntax.min_operands, count);
  }
  if (count > syntax.max_operands) {
    return Fail(Errc::kIllegalArgument, "Too many arguments: expected {} but got {}", syntax.max_operands, count);
  }
  return arguments;
}

Result<> Arguments::TakeFromAnyPlace(std::string_view rule) {
  const std::string name(NameIn(rule));
  const std::string flag = "-" + name;
  const auto end = std::ranges::find(operands, "--");
  const auto word = std::find_if(operands.begin(), end, [&](const std::string& candidate) {
    return rule.ends_with('+') ? candidate.starts_with(flag) : candidate == flag;
  });
  if (word == end) return Ok();
  const bool takes_next = rule.ends_with("=~");
  if (takes_next && word + 1 == operands.end()) {
    return Fail(Errc::kIllegalArgument, "option {} requires 1 argument.", flag);
  }
  flags_[name] = takes_next ? word[1] : word->substr(flag.size());
  operands.erase(word, word + (takes_next ? 2 : 1));
  return Ok();
}

Result<> Arguments::TakeLeading(std::span<const std::string_view> rules, size_t min_operands) {
  const bool keeps_unknown = std::ranges::find(rules, "*") != rules.end();
  for (auto word = operands.begin(); word != operands.end() && word->starts_with('-') && *word != "-";) {
    if (*word == "--") {
      operands.erase(word);
      break;
    }
    const std::string name = word->substr(1);
    const auto rule = std::ranges::find(rules, name, NameIn);
    if (rule == rules.end()) {
      if (!keeps_unknown) return Fail(Errc::kIllegalArgument, "Illegal option {}", *word);
      ++word;
      continue;
    }
    word = operands.erase(word);
    std::string& value = flags_[name];
    if (rule->ends_with('=') && word != operands.end() && operands.size() > min_operands && !word->starts_with('-')) {
      value = *word;
      word = operands.erase(word);
    }
  }
  return Ok();
}

std::optional<std::string> Arguments::Value(std::string_view flag) const {
  const auto found = flags_.find(flag);
  return found == flags_.end() ? std::nullopt : std::optional(found->second);
}

std::string Arguments::TakeFirst() {
  std::string first = std::move(operands.front());
  operands.erase(operands.begin());
  return first;
}

std::string Arguments::TakeLast() {
  std::string last = std::move(operands.back());
  operands.pop_back();
  return last;
}

std::vector<std::string> FlagNames(const Syntax& syntax) {
  std::vector<std::string> names;
  for (const std::string_view rule : Split(syntax.flags, ' ')) {
    if (!NameIn(rule).empty()) names.push_back(fmt::format("-{}", NameIn(rule)));
  }
  return names;
}

}  // namespace sengi::fsshell
