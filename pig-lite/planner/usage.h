#pragma once

#include <cstdint>
#include <vector>

namespace sengi::pig {

// Which parts of a value something reads. The parts of a bag are the fields of its tuples.
struct Usage {
  bool is_used = true;
  bool is_whole = true;
  std::vector<Usage> fields{};  // If it is not whole. Those past the end are unused.

  static Usage None() { return {false, false}; }
  // Only whether it is null, and how many tuples a bag has.
  static Usage Shape() { return {true, false}; }
  static Usage OfField(size_t index, const Usage& field) {
    Usage usage = Shape();
    usage.fields.resize(index, None());
    usage.fields.push_back(field);
    return usage;
  }

  [[nodiscard]] const Usage& Field(size_t index) const {
    static const Usage none = None();
    if (is_whole) return *this;
    return index < fields.size() ? fields[index] : none;
  }

  // Of `count` fields from `first` on.
  [[nodiscard]] Usage Part(size_t first, size_t count) const {
    Usage part{true, is_whole};
    for (size_t index = first; index < first + count && !is_whole; ++index) part.fields.push_back(Field(index));
    return part;
  }

  void Add(const Usage& other) {
    is_used = is_used || other.is_used;
    is_whole = is_whole || other.is_whole;
    if (fields.size() < other.fields.size()) fields.resize(other.fields.size(), None());
    for (size_t index = 0; index < other.fields.size(); ++index) fields[index].Add(other.fields[index]);
    if (is_whole) fields.clear();
  }

  bool operator==(const Usage&) const = default;
};

}  // namespace sengi::pig
