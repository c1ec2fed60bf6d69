#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace sengi::fsshell {

inline constexpr size_t kAnyNumber = SIZE_MAX;

// What a command accepts. `flags` holds names without their dash, between spaces. A mark after a name says how Hadoop
// reads that flag, which differs between its commands:
//   R     a switch before the operands         R~   a switch in any place
//   t=    takes the next word, unless that     t=~  takes the next word whatever it is, in any place
//         is a flag or a needed operand        p+   in any place, with its value attached, as in -ptx
//   *     other words with a dash are operands
struct Syntax {
  std::string_view flags;
  size_t min_operands = 0;
  size_t max_operands = kAnyNumber;
};

class Arguments {
 public:
  // Errors are in Hadoop's words.
  static Result<Arguments> Parse(const Syntax& syntax, std::span<const std::string> words);

  [[nodiscard]] bool Has(std::string_view flag) const { return flags_.contains(flag); }
  [[nodiscard]] std::optional<std::string> Value(std::string_view flag) const;
  [[nodiscard]] size_t FlagCount() const { return flags_.size(); }

  std::string TakeFirst();
  std::string TakeLast();

  std::vector<std::string> operands;

 private:
  Result<> TakeFromAnyPlace(std::string_view rule);
  Result<> TakeLeading(std::span<const std::string_view> rules, size_t min_operands);

  std::map<std::string, std::string, std::less<>> flags_;
};

// The flags of `syntax`, each with its dash.
std::vector<std::string> FlagNames(const Syntax& syntax);

}  // namespace sengi::fsshell
