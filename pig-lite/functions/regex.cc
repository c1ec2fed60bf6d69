#include "pig-lite/functions/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

#include "base/text.h"
#include "base/utf8.h"
#include "pig-lite/functions/regex_syntax.h"

namespace sengi::pig {
namespace {

constexpr uint32_t kMaxSteps = 100'000'000;
constexpr size_t kMaxStackBytes = 64 << 20;

struct ThreadLimits {
  ThreadLimits() {
    pcre2_jit_stack_assign(context, nullptr, stack);
    pcre2_set_match_limit(context, kMaxSteps);
  }
  ThreadLimits(const ThreadLimits&) = delete;
  ~ThreadLimits() {
    pcre2_match_context_free(context);
    pcre2_jit_stack_free(stack);
  }

  pcre2_match_context* context = pcre2_match_context_create(nullptr);
  pcre2_jit_stack* stack = pcre2_jit_stack_create(32 << 10, kMaxStackBytes, nullptr);
};

PCRE2_SPTR Bytes(const char* text) { return reinterpret_cast<PCRE2_SPTR>(text); }

std::string MessageOf(int code) {
  std::array<PCRE2_UCHAR, 200> message{};
  pcre2_get_error_message(code, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

Error BadPattern(std::string_view pattern, std::string_view reason) {
  return Fail(Errc::kInvalidArgument, "'{}' is not a regular expression: {}", Printable(pattern), reason);
}

bool AtStart(Regex::Anchor anchor) { return anchor == Regex::Anchor::kStart || anchor == Regex::Anchor::kBoth; }
bool AtEnd(Regex::Anchor anchor) { return anchor == Regex::Anchor::kEnd || anchor == Regex::Anchor::kBoth; }

Result<pcre2_code*> CompileTranslated(std::string_view pattern, const std::string& translated, Regex::Anchor anchor) {
  const std::string text = "(*ANYCRLF)" + translated;
  int problem = 0;
  size_t offset = 0;
  const uint32_t options = PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C | (AtStart(anchor) ? PCRE2_ANCHORED : 0) |
                           (AtEnd(anchor) ? PCRE2_ENDANCHORED : 0);
  pcre2_code* code = pcre2_compile(Bytes(text.c_str()), text.size(), options, &problem, &offset, nullptr);
  if (code == nullptr) return BadPattern(pattern, MessageOf(problem));
  return code;
}

}  // namespace

Result<std::shared_ptr<const Regex>> Regex::Compile(std::string_view pattern, Anchor anchor) {
  auto regex = std::make_shared<Regex>();
  regex->pattern_ = pattern;
  regex->anchor_ = anchor;
  regex->literal_ = LiteralOfRegex(pattern);
  if (regex->literal_) return regex;

  const Result<std::string> for_ascii = TranslateJavaRegex(pattern, RegexInput::kAscii);
  if (!for_ascii) return BadPattern(pattern, for_ascii.error().Message());
  BOOST_OUTCOME_TRY(regex->code_, CompileTranslated(pattern, for_ascii.value(), anchor));
  pcre2_pattern_info(regex->code_, PCRE2_INFO_CAPTURECOUNT, &regex->groups_);
  regex->is_jitted_ = pcre2_jit_compile(regex->code_, PCRE2_JIT_COMPLETE) == 0;
  BOOST_OUTCOME_TRY(const std::string for_any, TranslateJavaRegex(pattern, RegexInput::kAny));
  if (for_any != for_ascii.value()) {
    BOOST_OUTCOME_TRY(regex->code_beyond_ascii_, CompileTranslated(pattern, for_any, anchor));
    regex->is_jitted_ = regex->is_jitted_ && pcre2_jit_compile(regex->code_beyond_ascii_, PCRE2_JIT_COMPLETE) == 0;
  }
  return regex;
}

Regex::~Regex() {
  pcre2_code_free(code_);
  pcre2_code_free(code_beyond_ascii_);
}

std::optional<uint32_t> Regex::GroupNamed(const std::string& name) const {
  const int number = code_ != nullptr ? pcre2_substring_number_from_name(code_, Bytes(name.c_str())) : -1;
  return number < 0 ? std::nullopt : std::optional<uint32_t>(number);
}

Matcher::Matcher(std::shared_ptr<const Regex> regex) {
  if (regex) Adopt(std::move(regex));
}

Matcher::~Matcher() { pcre2_match_data_free(data_); }

Result<> Matcher::Use(std::string_view pattern, Regex::Anchor anchor) {
  if (regex_ && regex_->pattern_ == pattern) return Ok();
  BOOST_OUTCOME_TRY(std::shared_ptr<const Regex> regex, Regex::Compile(pattern, anchor));
  Adopt(std::move(regex));
  return Ok();
}

void Matcher::Adopt(std::shared_ptr<const Regex> regex) {
  regex_ = std::move(regex);
  pcre2_match_data_free(data_);
  data_ = regex_->literal_ ? nullptr : pcre2_match_data_create_from_pattern(regex_->code_, nullptr);
  offsets_ = data_ != nullptr ? pcre2_get_ovector_pointer(data_) : literal_offsets_;
}

bool Matcher::Search(size_t from) {
  const Regex& regex = *regex_;
  if (regex.literal_) {
    const size_t size = regex.literal_->size();
    literal_offsets_[0] = AtStart(regex.anchor_) ? 0 : text_.size() - size;
    literal_offsets_[1] = literal_offsets_[0] + size;
    return (!AtStart(regex.anchor_) || text_.starts_with(*regex.literal_)) &&
           (!AtEnd(regex.anchor_) || (text_.ends_with(*regex.literal_) && end() == text_.size()));
  }
  if (!status_) return false;
  const pcre2_code* code = regex.code_;
  if (regex.code_beyond_ascii_ != nullptr) {
    // Once for each text, however many matches it has.
    if (from == 0 || examined_.data() != text_.data() || examined_.size() != text_.size()) {
      examined_ = text_;
      is_ascii_ = IsPaddedAscii(text_);
    }
    if (!is_ascii_) code = regex.code_beyond_ascii_;
  }
  thread_local const ThreadLimits limits;
  const int outcome = (regex.is_jitted_ ? pcre2_jit_match : pcre2_match)(code, Bytes(text_.data()), text_.size(), from,
                                                                         PCRE2_NO_UTF_CHECK, data_, limits.context);
  if (outcome < PCRE2_ERROR_NOMATCH) [[unlikely]] {
    status_ = Fail(Errc::kInvalidArgument, "the pattern '{}' backtracks too much on a text of {} bytes ({})",
                   Printable(regex.pattern_), text_.size(), MessageOf(outcome));
  }
  return outcome >= 0;
}

bool Matcher::FindAfterEmptyMatch() {
  std::string_view rest = text_.substr(end());
  if (rest.empty()) return false;
  TakeCodePoint(rest);
  return Find(text_, text_.size() - rest.size());
}

}  // namespace sengi::pig
