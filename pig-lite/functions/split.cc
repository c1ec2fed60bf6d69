#include <algorithm>

#include "base/utf8.h"
#include "pig-lite/functions/builtin.h"
#include "pig-lite/functions/pattern_argument.h"
#include "pig-lite/functions/piece_lists.h"

namespace sengi::pig {
namespace {

using enum Type;

constexpr std::string_view kDefaultDelimiters = " \",()*";

// A token starts or ends wherever a byte differs in kind from the one before it.
template <class IsDelimiter>
void AddTokens(std::string_view text, IsDelimiter is_delimiter, PieceLists& out) {
  uint32_t in_token = 0;
  size_t start = 0;
  for (size_t at = 0; at <= text.size(); at += kVectorBytes) {
    const uint32_t letters = ~is_delimiter(LoadRaw<ByteVector>(text.data() + at)) & FirstBits(text.size() - at);
    for (uint32_t edges = (letters ^ (letters << 1 | in_token)) & 0xFFFF; edges != 0; edges &= edges - 1) {
      const size_t edge = at + std::countr_zero(edges);
      if (in_token != 0) out.Add(std::string_view(text.data() + start, edge - start));
      start = edge;
      in_token ^= 1;
    }
  }
}

uint32_t BytesAmong(ByteVector bytes, std::string_view delimiters) {
  decltype(bytes == 0) found{};
  for (const char delimiter : delimiters) found |= bytes == static_cast<int8_t>(delimiter);
  return BitsOf(found);
}

void AddTokensBeyondAscii(std::string_view text, std::string_view delimiters, PieceLists& out) {
  const char* start = text.data();
  while (!text.empty()) {
    const char* character = text.data();
    TakeCodePoint(text);
    if (delimiters.find(std::string_view(character, text.data())) == std::string_view::npos) continue;
    if (character != start) out.Add(std::string_view(start, character));
    start = text.data();
  }
  if (start != text.data()) out.Add(std::string_view(start, text.data()));
}

Result<Column> Tokenize(const Inputs& in) {
  PieceLists out(in[0]);
  for (size_t row = 0; row < in.rows; ++row) {
    if (in[0].IsNull(row)) {
      out.AddNullRow();
      continue;
    }
    const std::string_view text = in[0].Text(row);
    if (in.columns.size() == 1) {
      AddTokens(text, [](ByteVector bytes) { return BytesAmong(bytes, kDefaultDelimiters); }, out);
    } else if (in[1].IsNull(row)) {
      return Fail(Errc::kInvalidArgument, "the delimiters are null");
    } else if (const std::string_view delimiters = in[1].Text(row); IsPaddedAscii(delimiters)) {
      AddTokens(text, [&](ByteVector bytes) { return BytesAmong(bytes, delimiters); }, out);
    } else {
      AddTokensBeyondAscii(text, delimiters, out);
    }
    out.EndRow();
  }
  return out.ToBags();
}

Result<Binding> BindTokenize(const Call& call) {
  const std::string& source = call.field(0).name;
  return Binding{{"bag_of_tokenTuples_from_" + (source.empty() ? "null" : source), kBag, Schema{{"token", kChars}},
                  "tuple_of_tokens"},
                 Tokenize};
}

// Java's String.split.
void AddPieces(std::string_view text, int32_t limit, Matcher& matcher, PieceLists& out) {
  size_t start = 0;
  int32_t count = 0;
  size_t empty_pieces = 0;  // Held back, because without a limit those at the end are dropped.
  const auto add = [&](std::string_view piece) {
    if (piece.empty() && limit == 0 && !text.empty()) {
      ++empty_pieces;
      return;
    }
    for (; empty_pieces > 0; --empty_pieces) out.Add(EmptyText());
    out.Add(piece);
  };
  for (bool found = matcher.Find(text); found && (limit <= 0 || count < limit - 1); found = matcher.FindNext()) {
    if (matcher.end() == 0) continue;
    add({text.data() + start, matcher.begin() - start});
    start = matcher.end();
    ++count;
  }
  add(text.substr(start));
}

template <Type kResult>
Result<Binding> BindSplit(const Call& call) {
  const std::string white_space = "\\s";
  const PatternArgument pattern(call, Regex::Anchor::kNone, &white_space);
  return Binding{{.type = kResult}, [pattern](const Inputs& in) -> Result<Column> {
                   Matcher matcher = pattern.NewMatcher();
                   PieceLists out(in[0]);
                   for (size_t row = 0; row < in.rows; ++row) {
                     if (in.AnyNull(row) || !pattern.LoadOrWarn(in, row, matcher)) {
                       out.AddNullRow();
                       continue;
                     }
                     AddPieces(in[0].Text(row), in.columns.size() > 2 ? in[2].Values<int32_t>()[row] : 0, matcher, out);
                     out.EndRow();
                   }
                   BOOST_OUTCOME_TRY(matcher.status());
                   return kResult == kBag ? out.ToBags() : out.ToTuples();
                 }};
}

}  // namespace

void AddSplitFunctions(Builtins& builtins) {
  builtins.Add("TOKENIZE", {kChars}, BindTokenize);
  builtins.Add("TOKENIZE", {kChars, kChars}, BindTokenize);
  for (const std::vector<Type>& types : {std::vector{kChars}, {kChars, kChars}, {kChars, kChars, kInt}}) {
    builtins.Add("STRSPLIT", types, BindSplit<kTuple>);
    builtins.Add("STRSPLITTOBAG", types, BindSplit<kBag>);
  }
}

}  // namespace sengi::pig
