#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sengi::pig {

// Why some values became null.
struct Warning {
  std::string what;  // "field year is not an int", "division by zero"
  uint64_t count = 0;
  // The rest is about the first such value, where it is known.
  std::optional<std::string> value{};
  std::string likely_cause{};
  std::string file{};
  uint64_t offset_bytes = 0;  // In the file's text, after any decompression.
  uint64_t line = 0;          // From 1. Worked out when the job ends.

  // One line, with the user's text escaped.
  [[nodiscard]] std::string ToString() const;
};

// One thread's warnings.
class Warnings {
 public:
  // Says which part of which file the following values come from. A value that still views `text` is traced to its
  // place. `file` must outlive the call of ClearOrigin.
  void SetOrigin(std::string_view file, std::string_view text, uint64_t offset_bytes);
  void ClearOrigin() { SetOrigin({}, {}, 0); }

  void Add(std::string_view what, uint64_t count = 1);
  void Add(std::string_view what, std::string_view value, std::string_view likely_cause = {}, uint64_t count = 1);
  // Whether the value views the first line of its file.
  [[nodiscard]] bool IsOnFirstLine(std::string_view value) const;

  void Merge(const Warnings& other);
  [[nodiscard]] std::vector<Warning> All() const;

 private:
  [[nodiscard]] bool IsInOrigin(std::string_view value) const;

  std::map<std::string, Warning, std::less<>> by_kind_;
  std::string_view file_;
  std::string_view text_;
  uint64_t offset_bytes_ = 0;
};

}  // namespace sengi::pig
