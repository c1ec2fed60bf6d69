#pragma once

#include <memory>
#include <span>

#include "pig-lite/data/column.h"
#include "pig-lite/planner/expression.h"

namespace sengi::pig {

// The state of an aggregate that keeps a text, which is in the Memory that updates are given.
struct TextState {
  uint64_t count;
  char* data;
  uint32_t size_bytes;
  uint32_t capacity_bytes;
};

// Computes one aggregate for many groups. A group's state starts as zeros, `offset` bytes into its unaligned bytes.
class Accumulator {
 public:
  static std::unique_ptr<Accumulator> For(const Expression& aggregate, size_t offset);
  virtual ~Accumulator() = default;

  // `groups` has the bytes of each value's group.
  virtual void Update(std::span<char* const> groups, const Column& values, Memory& texts) const = 0;
  virtual void Merge(std::span<char* const> groups, std::span<char* const> others, Memory& texts) const = 0;
  [[nodiscard]] virtual Column Finish(std::span<char* const> groups) const = 0;

  [[nodiscard]] virtual size_t StateBytes() const = 0;
  [[nodiscard]] virtual bool HasTextState() const { return false; }
};

}  // namespace sengi::pig
