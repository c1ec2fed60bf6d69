#include "pig-lite/functions/regex_syntax.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"
#include "pig-lite/parser/lexer.h"
#include "pig-lite/parser/limits.h"

namespace sengi::pig {
namespace {

constexpr std::pair<std::string_view, std::string_view> kPosixClasses[] = {
    {"Lower", "lower"}, {"Upper", "upper"},   {"ASCII", "ascii"}, {"Alpha", "alpha"},        {"Digit", "digit"},
    {"Alnum", "alnum"}, {"Punct", "punct"},   {"Graph", "graph"}, {"Print", "print"},        {"Blank", "blank"},
    {"Cntrl", "cntrl"}, {"XDigit", "xdigit"}, {"Space", "space"}, {"InBasicLatin", "ascii"},
};
constexpr std::pair<std::string_view, std::string_view> kProperties[] = {
    {"javaLowerCase", "Ll"}, {"javaUpperCase", "Lu"},   {"javaLetter", "L"},
    {"javaDigit", "Nd"},     {"javaWhitespace", "Xsp"}, {"javaLetterOrDigit", "Xan"},
    {"Letter", "L"},         {"Digit", "Nd"},           {"Punctuation", "P"},
    {"Control", "Cc"},
};

// For Java's \b, a word has the letters and digits of any script, and the combining marks that follow them.
// It is defined once, after the pattern, as PCRE2 limits a pattern's size. The line feed ends any comment.
std::string WordBoundaryDefinition() {
  constexpr std::string_view kBase = R"(\p{L}\p{Nd})";
  const std::string after_base =
      fmt::format(R"((?<=[{0}]|[{0}]\p{{Mn}}|[{0}]\p{{Mn}}{{2}}|[{0}]\p{{Mn}}{{3}}))", kBase);
  const std::string boundary =
      fmt::format(R"({1}(?![{0}_\p{{Mn}}])|(?<=_)(?![{0}_])|(?<!_)(?!{1})(?=[{0}_]))", kBase, after_base);
  return fmt::format("(?x)\n(?(DEFINE)(?<word_boundary>{}))", boundary);
}

class Translator {
 public:
  Translator(std::string_view pattern, RegexInput input) : rest_(pattern), is_ascii_(input == RegexInput::kAscii) {}

  Result<std::string> Pattern() {
    std::string out;
    while (!rest_.empty()) {
      if (Take("[")) {
        BOOST_OUTCOME_TRY(const std::string set, Class(0));
        out += Folded(set);
      } else if (rest_.starts_with('\\')) {
        out += EscapeOutsideClass();
      } else if (rest_.starts_with('{') && (rest_.size() == 1 || !IsDigit(rest_[1]))) {
        return Fail(Errc::kInvalidArgument, R"(`{{` starts a repetition; write \\{{ for the character)");
      } else if (Take("(")) {
        outer_cases_.push_back(case_);
        out += Take("?") ? Flags() : "(";
      } else if (Take(")")) {
        if (!outer_cases_.empty()) {
          case_ = outer_cases_.back();
          outer_cases_.pop_back();
        }
        out += ')';
      } else {
        out += Literal(TakeCharacter());
      }
    }
    if (has_boundary_) out += WordBoundaryDefinition();
    return unicode_classes_ ? "(*UCP)" + out : out;
  }

 private:
  struct Case {
    bool is_ignored = false;
    bool is_unicode = false;
  };

  bool Take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string_view TakeBytes(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view TakeCharacter() {
    size_t size = 1;
    while (size < rest_.size() && IsUtf8Continuation(rest_[size])) ++size;
    return TakeBytes(size);
  }

  [[nodiscard]] bool FoldsOnlyAscii() const { return !is_ascii_ && case_.is_ignored && !case_.is_unicode; }

  // `atom` matches one character. PCRE2 would ignore the case of any, and Java does so only for ASCII.
  [[nodiscard]] std::string Folded(std::string_view atom) const {
    if (!FoldsOnlyAscii()) return std::string(atom);
    return fmt::format("(?>(?-i:{0})(?<![[:ascii:]])|(?=[[:ascii:]]){0})", atom);
  }

  // The same in less space. Unicode has a Kelvin sign and a long s.
  [[nodiscard]] std::string Literal(std::string_view character) const {
    if (!FoldsOnlyAscii()) return std::string(character);
    if (character == "k" || character == "K") return "(?-i:k|K)";
    if (character == "s" || character == "S") return "(?-i:s|S)";
    return IsAscii(character) ? std::string(character) : fmt::format("(?-i:{})", character);
  }

  std::string EscapeOutsideClass() {
    if (!is_ascii_ && !unicode_classes_ && (rest_.starts_with("\\b") || rest_.starts_with("\\B"))) {
      has_boundary_ = true;
      return TakeBytes(2) == "\\b" ? "(?=(?&word_boundary))" : "(?!(?&word_boundary))";
    }
    if (rest_.starts_with("\\k<")) return std::string(TakeBytes(rest_.find('>')));
    if (FoldsOnlyAscii() && Take("\\Q")) {
      std::string out;
      while (!rest_.empty() && !Take("\\E")) out += Folded(fmt::format("\\Q{}\\E", TakeCharacter()));
      return out;
    }
    const bool is_character =
        rest_.size() > 1 && (rest_.substr(1, 1).find_first_of("ux0") == 0 || !IsAscii(rest_.substr(1, 1)));
    return is_character ? Folded(Escape(false)) : Escape(false);
  }

  // Java's d, u and U mean something else to PCRE2, or nothing.
  std::string Flags() {
    if (rest_.size() > 1 && rest_[0] == '<' && IsWordCharacter(rest_[1]))
      return fmt::format("(?{}", TakeBytes(rest_.find('>')));
    const size_t length = rest_.find_first_not_of("idmsuxU-");
    std::string flags(TakeBytes(length == std::string_view::npos ? 0 : length));
    unicode_classes_ |= flags.find('U') != std::string::npos;
    bool is_on = true;
    for (const char flag : flags) {
      if (flag == '-') is_on = false;
      if (flag == 'i') case_.is_ignored = is_on;
      if (flag == 'u' || flag == 'U') case_.is_unicode = is_on;
    }
    // Flags by themselves hold to the end of the group around them.
    if (rest_.starts_with(')')) outer_cases_.back() = case_;
    std::erase_if(flags, [](char flag) { return flag == 'd' || flag == 'u' || flag == 'U'; });
    return "(?" + flags;
  }

  std::string Escape(bool in_class) {
    if (Take("\\Q")) {
      const std::string_view quoted = TakeBytes(rest_.find("\\E"));
      Take("\\E");
      return fmt::format("\\Q{}\\E", quoted);
    }
    if (Take("\\u")) return fmt::format("\\x{{{}}}", TakeBytes(4));
    if (Take("\\0"))
      return fmt::format("\\o{{{}}}", TakeBytes(std::min<size_t>(3, rest_.find_first_not_of("01234567"))));
    if (rest_.starts_with("\\x{"))
      return std::string(TakeBytes(rest_.find('}') + 1 + (rest_.find('}') == std::string_view::npos ? 3 : 0)));
    if (rest_.starts_with("\\p{") || rest_.starts_with("\\P{")) return Property(in_class);
    if (rest_.starts_with("\\x")) return std::string(TakeBytes(4));
    if (rest_.starts_with("\\c") || rest_.starts_with("\\p") || rest_.starts_with("\\P"))
      return std::string(TakeBytes(3));
    Take("\\");
    return fmt::format("\\{}", TakeCharacter());
  }

  std::string Property(bool in_class) {
    const char letter = TakeBytes(3)[1];
    std::string_view name = TakeBytes(rest_.find('}'));
    Take("}");
    for (const auto& [java, posix] : kPosixClasses) {
      if (name != java) continue;
      const std::string member = fmt::format("[:{}{}:]", letter == 'P' ? "^" : "", posix);
      return in_class ? member : "[" + member + "]";
    }
    if (name.starts_with("Is") || name.starts_with("In")) name.remove_prefix(2);
    name.remove_prefix(name.find('=') + 1);
    for (const auto& [java, ours] : kProperties) {
      if (name == java) name = ours;
    }
    if (case_.is_ignored && (name == "Ll" || name == "Lu" || name == "Lt")) name = "L&";
    return fmt::format("\\{}{{{}}}", letter, name);
  }

  // After the opening bracket. PCRE2 has no unions or intersections, so they become alternatives and look-aheads.
  Result<std::string> Class(size_t depth) {
    if (depth > kMaxNesting) return Fail(Errc::kInvalidArgument, "character classes are nested too deeply");
    const bool negated = Take("^");
    std::string conditions;
    std::string members = Take("]") ? "\\]" : "";
    std::string nested;
    const auto take_union = [&] {
      const std::string own = members.empty() ? "(?!)" : fmt::format("[{}]", std::exchange(members, ""));
      return fmt::format("(?:{}{})", own, std::exchange(nested, ""));
    };
    while (!Take("]")) {
      if (rest_.empty()) return Fail(Errc::kInvalidArgument, R"(a `[` is never closed; write \\[ for the character)");
      if (Take("[")) {
        BOOST_OUTCOME_TRY(const std::string inner, Class(depth + 1));
        nested += "|" + inner;
      } else if (Take("&&")) {
        conditions += fmt::format("(?={})", take_union());
      } else {
        members += Member();
      }
    }
    if (conditions.empty() && nested.empty()) return fmt::format("[{}{}]", negated ? "^" : "", members);
    const std::string set = fmt::format("(?:{}{})", conditions, take_union());
    return negated ? fmt::format("(?:(?!{})[\\s\\S])", set) : set;
  }

  std::string Member() {
    if (!rest_.starts_with('\\')) {
      const std::string_view byte = TakeBytes(1);
      return fmt::format("{}{}", byte.find_first_of("^:.=") == 0 ? "\\" : "", byte);
    }
    // Java takes the hyphen of [\w-.] as it is, where PCRE2 would refuse the range.
    const bool is_set = rest_.size() > 1 && std::string_view("dDsSwWpPhH").find(rest_[1]) != std::string_view::npos;
    const std::string member = Escape(true);
    return is_set && Take("-") ? member + "\\-" : member;
  }

  std::string_view rest_;
  bool is_ascii_;
  Case case_;
  std::vector<Case> outer_cases_;  // One for each open group.
  bool unicode_classes_ = false;
  bool has_boundary_ = false;
};

}  // namespace

Result<std::string> TranslateJavaRegex(std::string_view pattern, RegexInput input) {
  return Translator(pattern, input).Pattern();
}

std::optional<std::string> LiteralOfRegex(std::string_view pattern) {
  std::string literal;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '\\') {
      if (++at == pattern.size() || (IsWordCharacter(pattern[at]) && pattern[at] != 't')) return std::nullopt;
      literal += pattern[at] == 't' ? '\t' : pattern[at];
    } else if (std::string_view(".$|()[{^?*+").find(pattern[at]) != std::string_view::npos) {
      return std::nullopt;
    } else {
      literal += pattern[at];
    }
  }
  return literal.empty() ? std::nullopt : std::optional(literal);
}

}  // namespace sengi::pig
