#include "pig-lite/grunt/prompt.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "pig-lite/grunt/console.h"
#include "pig-lite/grunt/line_editor.h"
#include "pig-lite/parser/extent.h"
#include "pig-lite/parser/limits.h"

namespace sengi::pig {
namespace {

// Gives all the whole lines that have arrived.
class PipeReader : public LineReader {
 public:
  Result<std::optional<std::string>> Read(const char* /*prompt*/) override {
    std::string text;
    std::array<char, 1 << 16> buffer{};
    while (!text.ends_with('\n') && text.size() <= kMaxScriptBytes) {
      const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
      if (size < 0) return errno == EINTR ? Error{Errc::kCancelled} : ErrorFromErrno(errno, "standard input");
      if (size == 0) break;
      text.append(buffer.data(), size);
    }
    return text.empty() ? std::optional<std::string>() : std::move(text);
  }
};

std::vector<std::string> CompletionWords(const Interpreter& pig) {
  std::vector<std::string> words = pig.catalog.Names();
  std::ranges::copy(pig.session.Aliases(), std::back_inserter(words));
  words.insert(words.end(), ReservedWords().begin(), ReservedWords().end());
  words.insert(words.end(), CommandVerbs().begin(), CommandVerbs().end());
  words.insert(words.end(), {"DUMP", "DESCRIBE", "EXPLAIN", "ILLUSTRATE", "RANK", "CUBE"});
  return words;
}

class Prompt {
 public:
  Prompt(Interpreter& pig, bool on_terminal) : pig_(pig), on_terminal_(on_terminal) {}

  Result<> Run(LineReader& reader) {
    while (!pig_.has_quit) {
      Result<std::optional<std::string>> lines = reader.Read(pending_.empty() ? "grunt> " : ">> ");
      if (!lines && lines.error().code == Errc::kCancelled && on_terminal_) {
        pending_.clear();
        pig_.environment.cancelled = false;
        continue;
      }
      BOOST_OUTCOME_TRY(const std::optional<std::string> text, std::move(lines));
      pending_ += text.value_or("");
      BOOST_OUTCOME_TRY(RunPending(!text || pending_.size() > kMaxScriptBytes));
      if (!text) break;
    }
    return Ok();
  }

 private:
  Result<> RunPending(bool even_if_incomplete) {
    size_t done = 0;
    while (done < pending_.size() && !pig_.has_quit) {
      const Extent extent = FindStatement(pending_, done);
      if (!extent.complete && !even_if_incomplete) break;
      Advance(done, extent.begin);
      if (extent.kind != Extent::Kind::kNothing) {
        BOOST_OUTCOME_TRY(RunStatement(extent));
      }
      Advance(extent.begin, extent.end);
      done = extent.end;
    }
    pending_.erase(0, done);
    return Ok();
  }

  Result<> RunStatement(const Extent& extent) {
    const std::string text = pending_.substr(extent.begin, extent.end - extent.begin);
    Result<> outcome = pig_.Run(std::make_shared<const Source>(Source{"grunt", text, line_}));
    if (outcome && extent.kind == Extent::Kind::kLatin && text != ";") pig_.history.push_back(text);
    if (!outcome) {
      const bool ends_input = outcome.error().code == Errc::kCancelled || outcome.error().code == Errc::kBrokenPipe;
      if (pig_.StopsOnFailure() || (ends_input && !on_terminal_)) return outcome;
      PrintError(outcome.error());
      pig_.session.DropWaitingStores();
    }
    if (on_terminal_) pig_.environment.cancelled = false;
    return Ok();
  }

  void Advance(size_t from, size_t to) {
    line_ += std::ranges::count(std::string_view(pending_).substr(from, to - from), '\n');
  }

  Interpreter& pig_;
  bool on_terminal_;
  std::string pending_;
  uint32_t line_ = 1;
};

}  // namespace

Result<> RunPrompt(Interpreter& pig) {
  if (isatty(STDIN_FILENO) == 0) {
    PipeReader pipe;
    return Prompt(pig, false).Run(pipe);
  }
  BOOST_OUTCOME_TRY(const std::unique_ptr<LineReader> editor, OpenLineEditor([&] { return CompletionWords(pig); }));
  return Prompt(pig, true).Run(*editor);
}

}  // namespace sengi::pig
