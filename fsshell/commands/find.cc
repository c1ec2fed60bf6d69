#include <algorithm>

#include "client/glob.h"
#include "fsshell/commands/commands.h"
#include "fsshell/unicode.h"
#include "fsshell/walk.h"

namespace sengi::fsshell {
namespace {

// The only operator is "and", so an expression is a list of terms.
struct Term {
  enum class Kind : uint8_t { kName, kNameInAnyCase, kPrint };

  Kind kind;
  std::string text;  // A pattern, or what follows a printed path.
};

Result<std::vector<Term>> ParseExpression(Shell& shell, std::span<const std::string> words) {
  std::vector<Term> terms;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "-name" || *word == "-iname") {
      if (word + 1 == words.end()) return shell.Misuse(*word + " needs a pattern");
      const bool in_any_case = *word++ == "-iname";
      BOOST_OUTCOME_TRY(client::GlobMatchesName(*word, ""));
      terms.push_back(in_any_case ? Term{Term::Kind::kNameInAnyCase, LowerCase(*word)}
                                  : Term{Term::Kind::kName, *word});
    } else if (*word == "-print" || *word == "-print0") {
      terms.push_back({Term::Kind::kPrint, {*word == "-print" ? '\n' : '\0'}});
    } else if (*word != "-a" && *word != "-and" && *word != "(" && *word != ")") {
      return Fail(Errc::kIllegalArgument, "Unexpected argument: {}", *word);
    }
  }
  if (std::ranges::count(terms, Term::Kind::kPrint, &Term::kind) == 0) terms.push_back({Term::Kind::kPrint, "\n"});
  return terms;
}

Result<> Evaluate(std::span<const Term> terms, const Item& item, Console& console) {
  for (const Term& term : terms) {
    if (term.kind == Term::Kind::kPrint) {
      console.Text(item.shown + term.text);
      continue;
    }
    const std::string name = term.kind == Term::Kind::kName ? std::string(item.Name()) : LowerCase(item.Name());
    BOOST_OUTCOME_TRY(const bool matches, client::GlobMatchesName(term.text, name));
    if (!matches) break;
  }
  return Ok();
}

}  // namespace

Result<> Find(Shell& shell, Arguments& arguments) {
  std::vector<std::string>& words = arguments.operands;
  const auto expression = std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('-'); });
  BOOST_OUTCOME_TRY(const std::vector<Term> terms, ParseExpression(shell, {expression, words.end()}));
  words.erase(expression, words.end());
  if (words.empty()) words = {"."};
  return Walk{.visit = [&](const Item& item) { return Evaluate(terms, item, shell.console()); },
              .is_recursive = true,
              .only_reads = true,
              .follows_cluster_links = arguments.Has("L")}
      .Over(shell, words);
}

}  // namespace sengi::fsshell
