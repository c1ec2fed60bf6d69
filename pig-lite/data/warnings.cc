#include "pig-lite/data/warnings.h"

#include <fmt/format.h>

#include <tuple>

#include "base/text.h"

namespace sengi::pig {
namespace {

constexpr size_t kMaxShownBytes = 60;

bool ComesFirst(const Warning& a, const Warning& b) {
  return std::tuple(!a.value, a.file.empty(), a.file, a.offset_bytes) <
         std::tuple(!b.value, b.file.empty(), b.file, b.offset_bytes);
}

}  // namespace

std::string Warning::ToString() const {
  std::string text = fmt::format("{}: {} {}", Printable(what), count, count == 1 ? "time" : "times");
  if (value) text += fmt::format(", first '{}'", Printable(*value));
  if (!file.empty()) text += fmt::format(" in {}", Printable(file));
  if (line != 0) text += fmt::format(", line {}", line);
  if (!likely_cause.empty()) text += fmt::format(" ({})", likely_cause);
  return text;
}

void Warnings::SetOrigin(std::string_view file, std::string_view text, uint64_t offset_bytes) {
  file_ = file;
  text_ = text;
  offset_bytes_ = offset_bytes;
}

void Warnings::Add(std::string_view what, uint64_t count) {
  if (count == 0) return;
  auto found = by_kind_.find(what);
  if (found == by_kind_.end()) found = by_kind_.emplace(what, Warning{.what = std::string(what)}).first;
  found->second.count += count;
}

void Warnings::Add(std::string_view what, std::string_view value, std::string_view likely_cause, uint64_t count) {
  if (count == 0) return;
  Add(what, count);
  Warning& warning = by_kind_.find(what)->second;
  if (warning.value) return;
  warning.value = value.size() > kMaxShownBytes ? std::string(value.substr(0, kMaxShownBytes)) + "..." : value;
  warning.likely_cause = likely_cause;
  if (IsInOrigin(value)) {
    warning.file = file_;
    warning.offset_bytes = offset_bytes_ + (value.data() - text_.data());
  }
}

bool Warnings::IsInOrigin(std::string_view value) const {
  return !std::less()(value.data(), text_.data()) && std::less()(value.data(), text_.data() + text_.size());
}

bool Warnings::IsOnFirstLine(std::string_view value) const {
  constexpr size_t kByteOrderMarkBytes = 3;
  return offset_bytes_ <= kByteOrderMarkBytes && IsInOrigin(value) &&
         std::string_view(text_.data(), value.data()).find_first_of("\r\n") == std::string_view::npos;
}

void Warnings::Merge(const Warnings& other) {
  for (const auto& [what, theirs] : other.by_kind_) {
    const auto [found, is_new] = by_kind_.emplace(what, theirs);
    if (is_new) continue;
    Warning& ours = found->second;
    const uint64_t count = ours.count + theirs.count;
    if (ComesFirst(theirs, ours)) ours = theirs;
    ours.count = count;
  }
}

std::vector<Warning> Warnings::All() const {
  std::vector<Warning> all;
  all.reserve(by_kind_.size());
  for (const auto& [what, warning] : by_kind_) all.push_back(warning);
  return all;
}

}  // namespace sengi::pig
