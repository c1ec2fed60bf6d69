#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sengi {

// Removes ASCII white space from both ends.
std::string_view Trim(std::string_view text);

// N separators give N + 1 pieces, which view `text`.
std::vector<std::string_view> Split(std::string_view text, char separator);

std::string AsciiLower(std::string_view text);

// Escapes control characters and backslashes, so that a user's text cannot forge a log line or drive a terminal.
std::string Printable(std::string_view text);

// All of `text` as a number, or nothing.
template <class Integer>
std::optional<Integer> ParseInteger(std::string_view text, int base = 10) {
  Integer value{};
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (problem != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// A count of bytes with one of Hadoop's optional binary suffixes: "128m", "1G".
std::optional<int64_t> ParseSize(std::string_view text);

// A count of bytes as Hadoop's tools print it: "1.5 K" for one decimal and no unit, "1.50 KB" for two and "B".
std::string FormatSize(int64_t bytes, int decimals, std::string_view unit = "");

}  // namespace sengi
