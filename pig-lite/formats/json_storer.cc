#include <cmath>

#include "pig-lite/data/cast.h"
#include "pig-lite/data/print.h"
#include "pig-lite/formats/field_names.h"
#include "pig-lite/formats/json.h"
#include "pig-lite/formats/json_formats.h"
#include "pig-lite/formats/schema_file.h"
#include "pig-lite/functions/java_text.h"

namespace sengi::pig {
namespace {

Result<> CheckInnerSchemas(const Schema& schema) {
  for (const Field& field : schema) {
    if (field.type != Type::kTuple && field.type != Type::kBag) continue;
    if (!field.inner)
      return Fail(Errc::kInvalidArgument, "JsonStorage needs the fields of `{}`: declare them with AS",
                  Describe(field));
    BOOST_OUTCOME_TRY(CheckInnerSchemas(*field.inner));
  }
  return Ok();
}

std::string AsString(const Value& value) { return value.IsNull() ? "null" : JsonString(RepairUtf8(JavaString(value))); }

void WriteObject(const Value& tuple, const Schema& schema, ByteBuffer& out);

void Write(const Value& value, const Field& field, ByteBuffer& out) {
  if (value.IsNull() || !IsComplex(field.type)) {
    const bool bare =
        (IsNumber(field.type) || field.type == Type::kBoolean) && std::isfinite(value.real) && !value.IsNull();
    out.Append(bare ? ToText(value) : AsString(value));
  } else if (field.type == Type::kTuple) {
    WriteObject(value, *field.inner, out);
  } else if (field.type == Type::kBag) {
    out.Append('[');
    for (const Value& tuple : value.items) {
      if (&tuple != value.items.data()) out.Append(',');
      WriteObject(tuple, *field.inner, out);
    }
    out.Append(']');
  } else {
    out.Append('{');
    for (size_t i = 0; i < value.items.size(); i += 2) {
      out.Append(fmt::format("{}{}:{}", i == 0 ? "" : ",", AsString(value.items[i]), AsString(value.items[i + 1])));
    }
    out.Append('}');
  }
}

void WriteObject(const Value& tuple, const Schema& schema, ByteBuffer& out) {
  static const Value missing;
  out.Append('{');
  for (size_t i = 0; i < schema.size(); ++i) {
    if (i > 0) out.Append(',');
    out.Append(JsonString(schema[i].name) + ":");
    Write(i < tuple.items.size() ? tuple.items[i] : missing, schema[i], out);
  }
  out.Append('}');
}

class JsonStorer : public Storer {
 public:
  Result<Layout> Prepare(const std::optional<Schema>& schema) override {
    if (!schema) return Fail(Errc::kInvalidArgument, "JsonStorage needs a schema: name the fields with AS");
    BOOST_OUTCOME_TRY(CheckInnerSchemas(*schema));
    schema_ = WithEveryFieldNamed(*schema);
    std::string header;
    for (const Field& field : *schema) header += field.name + (&field == &schema->back() ? "\n" : "\t");
    return Layout{.side_files = {{kSchemaFileName, SchemaFileText(*schema)}, {".pig_header", header}}};
  }

  Result<> Encode(const Batch& rows, EncodedRows& out) const override {
    for (size_t row = 0; row < rows.size; ++row) {
      WriteObject(rows.At(row), schema_, out.part);
      out.part.Append('\n');
    }
    return Ok();
  }

 private:
  Schema schema_;
};

}  // namespace

Result<std::shared_ptr<Storer>> MakeJsonStorer(std::span<const std::string> /*arguments*/) {
  return std::make_shared<JsonStorer>();
}

}  // namespace sengi::pig
