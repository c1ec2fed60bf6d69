#include "pig-lite/parser/diagnostic.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/text.h"
#include "base/utf8.h"

namespace sengi::pig {
namespace {

constexpr size_t kContextBytes = 100;
constexpr std::string_view kErrorMark = "error: ";

bool StartsCharacter(char byte) { return !IsUtf8Continuation(byte); }
size_t Width(std::string_view text) { return std::ranges::count_if(text, StartsCharacter); }

struct Line {
  size_t number;
  std::string_view before;  // Up to the location.
  std::string_view after;   // From it to the line's end.
};

Line LineOf(const Location& where) {
  const std::string_view text = where.source->text;
  const std::string_view head = text.substr(0, where.offset);
  const std::string_view tail = text.substr(head.size());
  return {.number = where.source->first_line + static_cast<size_t>(std::ranges::count(head, '\n')),
          .before = head.substr(head.rfind('\n') + 1),
          .after = tail.substr(0, tail.find('\n'))};
}

std::string Excerpt(const Location& where) {
  auto [number, before, after] = LineOf(where);
  if (before.size() > kContextBytes) before.remove_prefix(before.size() - kContextBytes);
  while (!before.empty() && !StartsCharacter(before.front())) before.remove_prefix(1);
  size_t shown = std::min(after.size(), kContextBytes);
  while (shown < after.size() && !StartsCharacter(after[shown])) ++shown;
  after = after.substr(0, shown);

  std::string text = fmt::format("{}{}", before, after);
  std::ranges::replace_if(text, [](char byte) { return (byte >= 0 && byte < ' ') || byte == 0x7F; }, ' ');
  const size_t marked = std::max<size_t>(1, Width(after.substr(0, where.length)));
  return fmt::format("\n{:5} | {}\n      | {}^{}", number, text, std::string(Width(before), ' '),
                     std::string(marked - 1, '~'));
}

std::string Render(const Location& where, std::string_view mark, std::string_view message, std::string_view hint) {
  std::string text = where.source ? fmt::format("{}: {}{}{}", where.ToString(), mark, message, Excerpt(where))
                                  : fmt::format("{}{}", mark, message);
  if (where.source && where.source->macro_call.source) {
    text += fmt::format("\n  in the macro called at {}", where.source->macro_call.ToString());
  }
  if (!hint.empty()) text += fmt::format("\n  hint: {}", hint);
  return text;
}

// Insertions, deletions, replacements and swaps of neighbours.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string Location::ToString() const {
  if (!source) return {};
  const Line line = LineOf(*this);
  return fmt::format("{}:{}:{}", source->name, line.number, Width(line.before) + 1);
}

std::string_view Location::Text() const {
  return source ? std::string_view(source->text).substr(offset, length) : std::string_view();
}

Error ErrorAt(const Location& where, std::string_view message, std::string_view hint) {
  return {Errc::kInvalidArgument, Render(where, kErrorMark, message, hint)};
}

std::string WarningAt(const Location& where, std::string_view message, std::string_view hint) {
  return Render(where, "warning: ", message, hint);
}

Error Locate(const Location& where, const Error& error) {
  const std::string_view first_line = error.Message().substr(0, error.Message().find('\n'));
  if (first_line.starts_with(kErrorMark) || first_line.find(": error: ") != std::string_view::npos) return error;
  return {error.code, Render(where, kErrorMark, error.Message(), {})};
}

std::string DidYouMean(std::string_view word, std::span<const std::string> candidates) {
  constexpr size_t kLongestCompared = 100;
  if (word.size() > kLongestCompared) return {};
  const std::string lower = AsciiLower(word);
  size_t least = word.size() / 3 + 1;
  const std::string* best = nullptr;
  for (const std::string& candidate : candidates) {
    if (candidate == word || candidate.size() > kLongestCompared) continue;
    if (const size_t distance = EditDistance(lower, AsciiLower(candidate)); distance < least) {
      least = distance;
      best = &candidate;
    }
  }
  return best != nullptr ? fmt::format("did you mean `{}`?", *best) : std::string();
}

}  // namespace sengi::pig
