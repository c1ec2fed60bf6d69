#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "pig-lite/functions/byte_vector.h"

struct pcre2_real_code_8;
struct pcre2_real_match_data_8;

namespace sengi::pig {

// A compiled Java pattern, which threads may share.
class Regex {
 public:
  enum class Anchor : uint8_t { kNone, kStart, kEnd, kBoth };

  static Result<std::shared_ptr<const Regex>> Compile(std::string_view pattern, Anchor anchor = Anchor::kNone);
  Regex() = default;
  Regex(const Regex&) = delete;
  ~Regex();

  [[nodiscard]] const std::string& pattern() const { return pattern_; }
  [[nodiscard]] uint32_t groups() const { return groups_; }
  [[nodiscard]] std::optional<uint32_t> GroupNamed(const std::string& name) const;

 private:
  friend class Matcher;

  std::string pattern_;
  Anchor anchor_ = Anchor::kNone;
  std::optional<std::string> literal_;  // If set, there is no code.
  pcre2_real_code_8* code_ = nullptr;
  pcre2_real_code_8* code_beyond_ascii_ = nullptr;  // If set, `code_` is only for ASCII texts.
  uint32_t groups_ = 0;
  bool is_jitted_ = false;
};

// One thread's searches. Texts are valid UTF-8 in padded memory.
class Matcher {
 public:
  // `regex` may be null until Use is called.
  explicit Matcher(std::shared_ptr<const Regex> regex);
  Matcher(const Matcher&) = delete;
  ~Matcher();

  // Switches to another pattern, unless it is the one in use.
  Result<> Use(std::string_view pattern, Regex::Anchor anchor = Regex::Anchor::kNone);
  [[nodiscard]] const Regex& regex() const { return *regex_; }

  bool Find(std::string_view text, size_t from = 0) {
    text_ = text;
    if (!regex_->literal_ || regex_->anchor_ != Regex::Anchor::kNone) return Search(from);
    literal_offsets_[0] = FindPadded(text, *regex_->literal_, from);
    literal_offsets_[1] = literal_offsets_[0] + regex_->literal_->size();
    return literal_offsets_[0] != std::string_view::npos;
  }
  // After a match. As in Java, it moves on by a character if that match was empty.
  bool FindNext() { return begin() != end() ? Find(text_, end()) : FindAfterEmptyMatch(); }

  [[nodiscard]] size_t begin() const { return offsets_[0]; }
  [[nodiscard]] size_t end() const { return offsets_[1]; }
  // Nothing for a group that took no part in the match.
  [[nodiscard]] std::optional<std::string_view> Group(size_t index) const {
    const size_t first = offsets_[2 * index];
    if (first == std::string_view::npos) return std::nullopt;
    return std::string_view(text_.data() + first, offsets_[2 * index + 1] - first);
  }

  // An error once a search has passed its limit. That search and all later ones found nothing.
  [[nodiscard]] const Result<>& status() const { return status_; }

 private:
  void Adopt(std::shared_ptr<const Regex> regex);
  bool Search(size_t from);
  bool FindAfterEmptyMatch();

  std::shared_ptr<const Regex> regex_;
  pcre2_real_match_data_8* data_ = nullptr;
  size_t literal_offsets_[2] = {};
  const size_t* offsets_ = literal_offsets_;
  std::string_view text_;
  std::string_view examined_;  // The text that `is_ascii_` is about.
  bool is_ascii_ = true;
  Result<> status_ = Ok();
};

}  // namespace sengi::pig
