#include "pig-lite/grunt/line_editor.h"

#include <fmt/ranges.h>
#include <histedit.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdio>
#include <set>

#include "base/account.h"
#include "base/shared_library.h"
#include "base/text.h"
#include "pig-lite/grunt/console.h"
#include "pig-lite/parser/lexer.h"

namespace sengi::pig {
namespace {

constexpr int kHistoryLines = 1000;

struct Libedit {
  SharedLibrary library{"libedit.so.2"};
  decltype(::el_init)* init = SENGI_FUNCTION_OF(library, el_init);
  decltype(::el_end)* end = SENGI_FUNCTION_OF(library, el_end);
  decltype(::el_set)* set = SENGI_FUNCTION_OF(library, el_set);
  decltype(::el_gets)* gets = SENGI_FUNCTION_OF(library, el_gets);
  decltype(::el_line)* line = SENGI_FUNCTION_OF(library, el_line);
  decltype(::el_insertstr)* insert = SENGI_FUNCTION_OF(library, el_insertstr);
  decltype(::el_deletestr)* erase = SENGI_FUNCTION_OF(library, el_deletestr);
  decltype(::history_init)* history_init = SENGI_FUNCTION_OF(library, history_init);
  decltype(::history_end)* history_end = SENGI_FUNCTION_OF(library, history_end);
  decltype(::history)* history = SENGI_FUNCTION_OF(library, history);
};

class LineEditor : public LineReader {
 public:
  LineEditor(Libedit edit, std::function<std::vector<std::string>()> words)
      : edit_(std::move(edit)),
        words_(std::move(words)),
        editor_(edit_.init("pig", stdin, stderr, stderr)),
        history_(edit_.history_init()) {
    current = this;
    edit_.history(history_, &event_, H_SETSIZE, kHistoryLines);
    edit_.history(history_, &event_, H_SETUNIQUE, 1);
    edit_.history(history_, &event_, H_LOAD, history_file_.c_str());
    edit_.set(editor_, EL_EDITOR, "emacs");
    edit_.set(editor_, EL_HIST, edit_.history, history_);
    edit_.set(editor_, EL_PROMPT, +[](EditLine*) { return current->prompt_; });
    edit_.set(editor_, EL_ADDFN, "complete", "Complete a word", +[](EditLine*, int) { return current->Complete(); });
    edit_.set(editor_, EL_BIND, "^I", "complete", nullptr);
    edit_.set(editor_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  }
  LineEditor(const LineEditor&) = delete;
  ~LineEditor() override {
    edit_.history(history_, &event_, H_SAVE, history_file_.c_str());
    edit_.history_end(history_);
    edit_.end(editor_);
  }

  Result<std::optional<std::string>> Read(const char* prompt) override {
    prompt_ = prompt;
    int count = 0;
    const char* line = edit_.gets(editor_, &count);
    if (line == nullptr) {
      const bool interrupted = count < 0 && errno == EINTR;
      PrintNote("");
      if (interrupted) return Error{Errc::kCancelled};
      return std::optional<std::string>();
    }
    if (const std::string entry(Trim(line)); !entry.empty()) edit_.history(history_, &event_, H_ENTER, entry.c_str());
    return std::optional<std::string>(line);
  }

 private:
  unsigned char Complete() {
    const LineInfo& line = *edit_.line(editor_);
    const char* start = line.cursor;
    while (start > line.buffer && IsWordCharacter(start[-1])) --start;
    const std::string typed(start, line.cursor);
    // A tab in pasted text is only a blank.
    if (typed.empty()) return edit_.insert(editor_, " ") == 0 ? CC_REFRESH : CC_ERROR;
    const std::set<std::string> matches = Matches(typed);
    if (matches.empty()) return CC_REFRESH_BEEP;
    const std::string& first = *matches.begin();
    const std::string common(first.begin(), std::ranges::mismatch(first, *matches.rbegin()).in1);
    if (matches.size() > 1 && common.size() <= typed.size()) {
      PrintNote(fmt::format("\n{}", fmt::join(matches, "  ")));
      return CC_REDISPLAY;
    }
    edit_.erase(editor_, static_cast<int>(typed.size()));
    edit_.insert(editor_, common.c_str());
    return CC_REFRESH;
  }

  // Words in another case count only if none starts just as typed.
  [[nodiscard]] std::set<std::string> Matches(const std::string& typed) const {
    std::set<std::string> exact;
    std::set<std::string> loose;
    for (const std::string& word : words_()) {
      if (AsciiLower(word).starts_with(AsciiLower(typed))) (word.starts_with(typed) ? exact : loose).insert(word);
    }
    return exact.empty() ? loose : exact;
  }

  static inline LineEditor* current = nullptr;  // For libedit's callbacks. There is one terminal.

  Libedit edit_;
  std::function<std::vector<std::string>()> words_;
  EditLine* editor_;
  History* history_;
  HistEvent event_{};
  std::string history_file_ = HomeDirectory() + "/.pig_history";
  const char* prompt_ = "";
};

}  // namespace

Result<std::unique_ptr<LineReader>> OpenLineEditor(std::function<std::vector<std::string>()> words) {
  // Scripts are UTF-8 whatever the locale, and libedit drops what its locale cannot decode.
  (void)std::setlocale(LC_CTYPE, "C.UTF-8");  // NOLINT(concurrency-mt-unsafe): no job is running.
  Libedit edit;
  BOOST_OUTCOME_TRY(edit.library.status());
  return std::make_unique<LineEditor>(std::move(edit), std::move(words));
}

}  // namespace sengi::pig
