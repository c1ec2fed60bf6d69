#include "fsshell/mode_change.h"

#include "base/text.h"
#include "fsshell/format.h"

namespace sengi::fsshell {
namespace {

constexpr uint16_t kAllBits = 01777;
constexpr uint16_t kExecuteBits = 0111;

// Removes the leading characters that are among `letters`, and returns them.
std::string_view TakeRun(std::string_view& text, std::string_view letters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(letters));
  text.remove_prefix(run.size());
  return run;
}

}  // namespace

std::optional<ModeChange::Clause> ModeChange::ParseClause(std::string_view text) {
  const std::string_view classes = TakeRun(text, "ugoa");
  const std::string_view operations = TakeRun(text, "+-=");
  const std::string_view rights = TakeRun(text, "rwxXt");
  if (operations.empty() || rights.empty() || !text.empty()) return std::nullopt;
  const auto if_any = [](std::string_view run, std::string_view letters, int bits) {
    return run.find_first_of(letters) == std::string_view::npos ? 0 : bits;
  };
  // The sticky bit goes with the others' class.
  const int scope =
      if_any(classes, "ua", 0700) | if_any(classes, "ga", 0070) | if_any(classes, "oa", kStickyBit | 0007);
  const int bits = if_any(rights, "r", 0444) | if_any(rights, "w", 0222) | if_any(rights, "x", kExecuteBits) |
                   if_any(rights, "t", kStickyBit);
  return Clause{operations.back(), static_cast<uint16_t>(classes.empty() ? kAllBits : scope),
                static_cast<uint16_t>(bits), rights.find('X') != std::string_view::npos};
}

std::optional<ModeChange> ModeChange::Parse(std::string_view text) {
  text = Trim(text);
  ModeChange change;
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  if (const auto mode = ParseInteger<uint16_t>(digits, 8)) {
    if (*mode > kAllBits || digits.size() < 3 || digits.size() > 4) return std::nullopt;
    change.clauses_.push_back({'=', kAllBits, *mode, false});
    return change;
  }
  for (const std::string_view piece : Split(text, ',')) {
    if (Trim(piece).empty() && !change.clauses_.empty()) continue;
    const std::optional<Clause> clause = ParseClause(Trim(piece));
    if (!clause) return std::nullopt;
    change.clauses_.push_back(*clause);
  }
  return change;
}

uint16_t ModeChange::Apply(uint16_t mode, bool is_directory) const {
  const bool is_searched_or_run = is_directory || (mode & kExecuteBits) != 0;
  for (const Clause& clause : clauses_) {
    const int bits = (clause.bits | (clause.has_capital_x && is_searched_or_run ? kExecuteBits : 0)) & clause.scope;
    if (clause.operation == '=') mode &= ~clause.scope;
    mode = clause.operation == '-' ? mode & ~bits : mode | bits;
  }
  return mode;
}

}  // namespace sengi::fsshell
