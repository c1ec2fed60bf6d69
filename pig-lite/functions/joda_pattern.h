#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "pig-lite/functions/time_zone.h"

namespace sengi::pig {

// A pattern of Joda-Time's DateTimeFormat, such as "dd/MMM/yyyy:HH:mm:ss Z", with English names.
class JodaPattern {
 public:
  // A run of one letter, or literal text.
  struct Part {
    char letter = 0;
    size_t count = 0;
    std::string text{};

    [[nodiscard]] bool IsNumber() const;
  };

  static Result<JodaPattern> Compile(std::string_view pattern);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string Format(const DateTime& time) const;
  // `zone` is for a text that names none.
  [[nodiscard]] std::optional<DateTime> Parse(std::string_view text, Zone zone) const;

 private:
  std::string text_;
  std::vector<Part> parts_;
};

}  // namespace sengi::pig
