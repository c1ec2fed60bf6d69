#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "pig-lite/data/schema.h"
#include "pig-lite/formats/json.h"

namespace sengi::pig {

struct AvroType {
  enum class Kind : uint8_t {
    kNull,
    kBoolean,
    kInt,
    kLong,
    kFloat,
    kDouble,
    kBytes,
    kString,
    kRecord,
    kEnum,
    kArray,
    kMap,
    kFixed,
    kUnion
  };

  // A type that contains itself is refused: Pig has no schema for it.
  static Result<AvroType> Parse(std::string_view json);

  // A union of null and one other type is that type.
  [[nodiscard]] const AvroType& Plain() const;
  [[nodiscard]] Field ToField() const;
  // A record's fields, or any other type as one field.
  [[nodiscard]] Schema ToSchema() const;

  Kind kind = Kind::kNull;
  std::string name{};
  std::vector<AvroType> children{};  // A record's fields, a union's branches, or the element.
  std::vector<std::string> symbols{};
  size_t fixed_bytes = 0;
  // Of a record's field.
  std::string field_name{};
  Json default_value{};
};

// The schema that AvroStorage's arguments give, as text or by -f and a local file.
Result<std::optional<std::string>> GivenAvroSchema(std::span<const std::string> arguments);

// Every field is a union with null, as in Apache Pig.
Result<std::string> AvroSchemaText(const Schema& schema, const std::string& record_name);

}  // namespace sengi::pig
