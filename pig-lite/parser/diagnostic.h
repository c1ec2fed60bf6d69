#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"

namespace sengi::pig {

struct Source;

// A stretch of script text. The default value points nowhere.
struct Location {
  std::shared_ptr<const Source> source;
  uint32_t offset = 0;
  uint32_t length = 0;

  // "script.pig:3:14", or nothing.
  [[nodiscard]] std::string ToString() const;
  [[nodiscard]] std::string_view Text() const;
};

// A script, an imported file, what was typed at the prompt, or one expansion of a macro.
struct Source {
  std::string name;
  std::string text;
  uint32_t first_line = 1;
  Location macro_call{};  // Set for an expansion.
};

// An error whose detail is ready to print:
//
//   script.pig:2:17: error: `A` has no field `nmae`
//       2 | B = FILTER A BY nmae == 'x';
//         |                 ^~~~
//     hint: did you mean `name`?
Error ErrorAt(const Location& where, std::string_view message, std::string_view hint = {});
// The same text, headed "warning".
std::string WarningAt(const Location& where, std::string_view message, std::string_view hint = {});
// Gives a place to an error that has none; one from ErrorAt stays as it is.
Error Locate(const Location& where, const Error& error);

// The hint for whatever pig-lite lacks.
inline constexpr std::string_view kApachePigHint = "`pig -apache` hands the script to Apache Pig on YARN";

// "did you mean `name`?" for the candidate that `word` is most likely a slip for, or nothing.
std::string DidYouMean(std::string_view word, std::span<const std::string> candidates);

}  // namespace sengi::pig
