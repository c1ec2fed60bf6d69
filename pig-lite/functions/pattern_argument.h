#pragma once

#include "pig-lite/functions/builtin.h"
#include "pig-lite/functions/regex.h"

namespace sengi::pig {

// A function's second argument, as a regular expression. A constant one is compiled once.
class PatternArgument {
 public:
  // A bad constant is not refused here, because some functions only warn of it.
  explicit PatternArgument(const Call& call, Regex::Anchor anchor = Regex::Anchor::kNone,
                           const std::string* otherwise = nullptr)
      : anchor_(anchor) {
    const std::string* text = call.arguments.size() > 1 ? call.ConstantText(1) : otherwise;
    if (text == nullptr) return;
    if (auto compiled = Regex::Compile(*text, anchor)) constant_ = std::move(compiled).value();
  }

  [[nodiscard]] Matcher NewMatcher() const { return Matcher(constant_); }

  // Makes `matcher` use this row's pattern.
  Result<> Load(const Inputs& in, size_t row, Matcher& matcher) const {
    if (constant_) return Ok();
    if (in[1].IsNull(row)) return Fail(Errc::kInvalidArgument, "the pattern is null");
    return matcher.Use(in[1].Text(row), anchor_);
  }

  // The same for a function that gives null and a warning if the pattern is bad.
  bool LoadOrWarn(const Inputs& in, size_t row, Matcher& matcher) const {
    if (constant_) return true;
    const Result<> loaded = Load(in, row, matcher);
    if (!loaded) in.warnings.Add(fmt::format("{}: bad pattern", in.name), in[1].Text(row), loaded.error().Message());
    return loaded.has_value();
  }

 private:
  Regex::Anchor anchor_;
  std::shared_ptr<const Regex> constant_;
};

}  // namespace sengi::pig
