#pragma once

#include <cstring>
#include <memory>
#include <string_view>
#include <type_traits>

#include "pig-lite/data/column.h"

namespace sengi::pig {

// Makes a column of a simple type, whose length is known. T is the element type that column.h lists for it. Set each
// row once, in any order.
template <class T>
class ColumnWriter {
 public:
  ColumnWriter(Type type, size_t rows)
      : type_(type), rows_(rows), memory_(std::make_shared<Memory>()), values_(memory_->Allocate<T>(rows)) {}

  // A text is not copied: it is in memory(), or part of a column that was passed to Keep.
  void Set(size_t row, T value) { values_[row] = value; }
  void SetCopy(size_t row, std::string_view text) { values_[row] = memory_->Copy(text); }
  void SetNull(size_t row) {
    if constexpr (std::is_same_v<T, std::string_view>) {
      values_[row] = EmptyText();
    } else {
      values_[row] = T{};
    }
    nulls()[row] = 1;
  }
  void Keep(const Column& viewed) { memory_->Keep(viewed.memory); }

  [[nodiscard]] T* values() { return values_; }
  [[nodiscard]] uint8_t* nulls() {
    if (nulls_ == nullptr) [[unlikely]] {
      nulls_ = static_cast<uint8_t*>(std::memset(memory_->Allocate<uint8_t>(rows_), 0, rows_));
    }
    return nulls_;
  }
  [[nodiscard]] Memory& memory() { return *memory_; }

  Column Finish() { return {type_, rows_, nulls_, values_, {}, std::move(memory_)}; }

 private:
  Type type_;
  size_t rows_;
  std::shared_ptr<Memory> memory_;
  T* values_;
  uint8_t* nulls_ = nullptr;
};

using TextWriter = ColumnWriter<std::string_view>;

// Makes a column of texts whose length is not known beforehand.
class TextBuilder {
 public:
  explicit TextBuilder(Type type) : type_(type), memory_(std::make_shared<Memory>()) {}

  // The text is in memory(), or part of a column that was passed to Keep.
  void Append(std::string_view text) { views_.AppendRaw(text); }
  void AppendCopy(std::string_view text) { Append(memory_->Copy(text)); }
  void AppendNull() {
    null_rows_.push_back(size());
    Append(EmptyText());
  }
  void Keep(const Column& viewed) { memory_->Keep(viewed.memory); }

  [[nodiscard]] size_t size() const { return views_.size() / sizeof(std::string_view); }
  [[nodiscard]] Memory& memory() { return *memory_; }

  Column Finish();

 private:
  Type type_;
  std::shared_ptr<Memory> memory_;
  ByteBuffer views_;
  Vector<uint32_t> null_rows_;
};

}  // namespace sengi::pig
