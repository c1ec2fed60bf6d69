#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace sengi::fsshell {

// The first operand of -chmod: "640", or clauses such as "u+x,go=r", which apply one after another.
class ModeChange {
 public:
  static std::optional<ModeChange> Parse(std::string_view text);

  [[nodiscard]] uint16_t Apply(uint16_t mode, bool is_directory) const;

 private:
  struct Clause {
    char operation;  // One of + - =
    uint16_t scope;  // The bits that it may change.
    uint16_t bits;   // For all three classes.
    bool has_capital_x;
  };

  static std::optional<Clause> ParseClause(std::string_view text);

  std::vector<Clause> clauses_;
};

}  // namespace sengi::fsshell
