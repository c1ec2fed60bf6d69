#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "pig-lite/data/memory.h"
#include "pig-lite/data/schema.h"
#include "pig-lite/data/value.h"

namespace sengi::pig {

// About how many rows a batch should have: its columns then stay in the cache. Nothing may rely on it.
inline constexpr size_t kBatchRows = 2048;

// An immutable vector of values, cheap to copy. What `values` points to depends on the type:
//   boolean                    uint8_t, 0 or 1
//   int, long, float, double   int32_t, int64_t, float, double
//   datetime                   DateTime
//   bytearray, chararray       std::string_view, always of padded memory; a chararray is valid UTF-8
//   biginteger, bigdecimal     std::string_view of the number as Java prints it
//   any                        std::string_view of a tagged value; read it with At()
//   tuple                      nothing, or a uint32_t width for each row if they differ; one child for each field,
//                              which is null past a row's width and wherever the tuple is null
//   bag                        size + 1 uint32_t offsets into one child, a tuple column
//   map                        size + 1 uint32_t offsets into two children, the keys (chararray) and the values
// A null row holds an arbitrary number, an empty text, or an empty bag or map. Offsets need not start at 0.
//
// A field whose schema says bytearray, and any field of an unknown schema, may be a column of any type. Every other
// field is a column of just the type that its schema gives.
struct Column {
  Type type = Type::kNull;
  size_t size = 0;
  const uint8_t* nulls = nullptr;  // 1 for each null row, else 0. It may be absent if no row is null.
  const void* values = nullptr;
  std::vector<Column> children{};
  std::shared_ptr<const void> memory{};  // Keeps `nulls`, `values` and the viewed text alive.
  bool is_ascii = false;                 // True only if every text is known to be ASCII.

  template <class T>
  [[nodiscard]] const T* Values() const {
    return static_cast<const T*>(values);
  }
  [[nodiscard]] bool IsNull(size_t row) const { return nulls != nullptr && nulls[row] != 0; }
  [[nodiscard]] std::string_view Text(size_t row) const { return Values<std::string_view>()[row]; }
  // The rows of the children that belong to one bag or map.
  [[nodiscard]] uint32_t Begin(size_t row) const { return Values<uint32_t>()[row]; }
  [[nodiscard]] uint32_t End(size_t row) const { return Values<uint32_t>()[row + 1]; }
  // Of a tuple column.
  [[nodiscard]] bool IsRagged() const { return values != nullptr; }
  [[nodiscard]] size_t Width(size_t row) const { return IsRagged() ? Values<uint32_t>()[row] : children.size(); }

  // A copy of one value: slow.
  [[nodiscard]] Value At(size_t row) const;
};

// Rows of a relation: a tuple column without nulls.
using Batch = Column;

// Each of `fields` has `rows` rows.
Column MakeTuples(std::vector<Column> fields, size_t rows);
// `offsets` has one more element than there are bags. `nulls` is empty or has one element for each.
Column MakeBags(Column tuples, std::span<const uint32_t> offsets, std::span<const uint8_t> nulls = {});
Column MakeMaps(Column keys, Column values, std::span<const uint32_t> offsets, std::span<const uint8_t> nulls = {});
Column MakeNulls(const Field& field, size_t rows);
Column MakeConstant(const Value& value, const Field& field, size_t rows);

// Slow, and fit for any values. Where `field` says bytearray they may be of any type; elsewhere they must be of its
// type or null (see CastValue). A tuple is padded or cut to the schema that `field` gives it.
Column FromValues(std::span<const Value> values, const Field& field = {});

// A column of type kNull. It also stands in for a field that nothing reads.
Column MakeNulls(size_t rows);

// As a row number for Take, it gives a null.
inline constexpr uint32_t kNoRow = UINT32_MAX;

// None of these copies text.
Column Take(const Column& column, std::span<const uint32_t> rows);
Column TakeOrNull(const Column& column, std::span<const uint32_t> rows);  // `rows` may hold kNoRow.
Column Slice(const Column& column, size_t first, size_t count);
Column Concatenate(std::span<const Column> columns);
// Also null wherever `nulls` has a 1.
Column WithNulls(const Column& column, const uint8_t* nulls);

// The rows of a bag's or a map's children that the column refers to.
Column ElementsOf(const Column& column, size_t child = 0);

// The bytes of one element of `values`, for a type that is not complex.
size_t ValueBytes(Type type);

}  // namespace sengi::pig
