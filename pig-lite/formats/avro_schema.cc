#include "pig-lite/formats/avro_schema.h"

#include <algorithm>
#include <map>

#include "base/file.h"
#include "base/text.h"
#include "pig-lite/parser/lexer.h"

namespace sengi::pig {
namespace {

using Kind = AvroType::Kind;

// In the order of Kind.
constexpr std::pair<std::string_view, Type> kKinds[] = {
    {"null", Type::kBytes},   {"boolean", Type::kBoolean}, {"int", Type::kInt},     {"long", Type::kLong},
    {"float", Type::kFloat},  {"double", Type::kDouble},   {"bytes", Type::kBytes}, {"string", Type::kChars},
    {"record", Type::kTuple}, {"enum", Type::kChars},      {"array", Type::kBag},   {"map", Type::kMap},
    {"fixed", Type::kBytes},  {"union", Type::kBytes}};

class SchemaReader {
 public:
  Result<AvroType> Read(const Json& json, size_t depth = 0) {
    // A named type is copied at each use, which a schema could make exponential.
    constexpr size_t kMaxTypes = 100'000;
    constexpr size_t kMaxDepth = 200;
    if (++types_ > kMaxTypes || depth > kMaxDepth || !json.complete) {
      return Fail(Errc::kInvalidArgument, "the Avro schema is malformed, recursive or too large");
    }
    const std::string& word = json.kind == Json::Kind::kObject ? json["type"].text : json.text;
    if (json.kind == Json::Kind::kObject && word.empty()) return Read(json["type"], depth + 1);
    const auto* known = std::ranges::find(kKinds, json.kind == Json::Kind::kArray ? "union" : word,
                                          &std::pair<std::string_view, Type>::first);
    if (known == std::end(kKinds)) {
      const auto named = named_.find(LastPart(word));
      if (named == named_.end()) return Fail(Errc::kInvalidArgument, "'{}' is not an Avro type", Printable(word));
      return Read(*named->second, depth + 1);
    }
    AvroType type{static_cast<Kind>(known - kKinds), json["name"].text.empty() ? word : LastPart(json["name"].text)};
    if (!json["name"].text.empty()) named_[type.name] = &json;
    type.fixed_bytes = ParseInteger<uint32_t>(json["size"].text).value_or(0);
    for (const Json& symbol : json["symbols"].items) type.symbols.push_back(symbol.text);
    if (type.kind == Kind::kArray || type.kind == Kind::kMap) {
      BOOST_OUTCOME_TRY(type.children.emplace_back(),
                        Read(json[type.kind == Kind::kMap ? "values" : "items"], depth + 1));
    }
    for (const Json& child : type.kind == Kind::kUnion ? json.items : json["fields"].items) {
      BOOST_OUTCOME_TRY(type.children.emplace_back(),
                        Read(type.kind == Kind::kUnion ? child : child["type"], depth + 1));
      if (type.kind == Kind::kUnion) continue;
      type.children.back().field_name = child["name"].text;
      type.children.back().default_value = child["default"];
    }
    return type;
  }

 private:
  static std::string LastPart(const std::string& name) { return name.substr(name.rfind('.') + 1); }

  std::map<std::string, const Json*> named_;
  size_t types_ = 0;
};

std::string AvroName(std::string name) {
  std::ranges::replace_if(name, [](char c) { return !IsWordCharacter(c); }, '_');
  return name;
}

class SchemaWriter {
 public:
  Result<std::string> Record(const std::optional<Schema>& schema, const std::string& wanted_name) {
    if (!schema)
      return Fail(Errc::kInvalidArgument, "AvroStorage needs the fields of `{}`: declare them with AS", wanted_name);
    const int uses = uses_[wanted_name]++;
    const std::string name = uses == 0 ? wanted_name : fmt::format("{}_{}", wanted_name, uses);
    std::string fields;
    for (size_t i = 0; i < schema->size(); ++i) {
      const Field& field = (*schema)[i];
      const std::string field_name = field.name.empty() ? fmt::format("{}_{}", name, i) : AvroName(field.name);
      BOOST_OUTCOME_TRY(const std::string type, TypeText(field, field_name));
      fields += fmt::format(R"({}{{"name":"{}","type":["null",{}]}})", i == 0 ? "" : ",", field_name, type);
    }
    return fmt::format(R"({{"type":"record","name":"{}","fields":[{}]}})", name, fields);
  }

 private:
  Result<std::string> TypeText(const Field& field, const std::string& name) {
    if (field.type == Type::kTuple) return Record(field.inner, name);
    if (field.type == Type::kBag) {
      BOOST_OUTCOME_TRY(const std::string record, Record(field.inner, name));
      return fmt::format(R"({{"type":"array","items":{}}})", record);
    }
    if (field.type == Type::kMap) {
      BOOST_OUTCOME_TRY(const std::string values, TypeText(field.inner ? field.inner->front() : Field(), name));
      return fmt::format(R"({{"type":"map","values":["null",{}]}})", values);
    }
    if (IsBigNumber(field.type))
      return Fail(Errc::kInvalidArgument, "Avro has no type for `{}`: cast it", Describe(field));
    if (field.type == Type::kDateTime) return R"("long")";
    const Type type = field.type == Type::kNull ? Type::kBytes : field.type;
    return JsonString(
        std::ranges::find(std::span(kKinds).subspan(1), type, &std::pair<std::string_view, Type>::second)->first);
  }

  std::map<std::string, int> uses_;
};

}  // namespace

Result<AvroType> AvroType::Parse(std::string_view json) { return SchemaReader().Read(ParseJson(json)); }

const AvroType& AvroType::Plain() const {
  const auto is_value = [](const AvroType& branch) { return branch.kind != Kind::kNull; };
  return kind == Kind::kUnion && std::ranges::count_if(children, is_value) == 1
             ? *std::ranges::find_if(children, is_value)
             : *this;
}

Field AvroType::ToField() const {
  const AvroType& type = Plain();
  Field field{field_name, kKinds[static_cast<size_t>(type.kind)].second};
  if (type.kind == Kind::kRecord) field.inner = type.ToSchema();
  if (type.kind != Kind::kArray && type.kind != Kind::kMap) return field;
  const AvroType& element = type.children[0].Plain();
  Field value = element.ToField();
  if (IsComplex(value.type)) value.name = element.name;
  if (type.kind == Kind::kArray) field.tuple_name = value.name;
  field.inner = type.kind == Kind::kArray && element.kind == Kind::kRecord ? value.inner : Schema{value};
  return field;
}

Schema AvroType::ToSchema() const {
  if (kind != Kind::kRecord) return {ToField()};
  Schema schema;
  for (const AvroType& child : children) schema.push_back(child.ToField());
  return schema;
}

Result<std::optional<std::string>> GivenAvroSchema(std::span<const std::string> arguments) {
  // Piggybank's class takes ('schema', text).
  for (const std::string& argument : arguments) {
    if (!ParseJson(argument)["fields"].items.empty()) return argument;
  }
  const std::vector<std::string_view> options = Split(arguments.size() > 1 ? std::string_view(arguments[1]) : "", ' ');
  for (size_t i = 0; i + 1 < options.size(); ++i) {
    if (options[i] != "-f" && options[i] != "-schemafile") continue;
    BOOST_OUTCOME_TRY(std::string text, ReadWholeFile(options[i + 1]));
    return text;
  }
  return std::nullopt;
}

Result<std::string> AvroSchemaText(const Schema& schema, const std::string& record_name) {
  return SchemaWriter().Record(schema, AvroName(record_name));
}

}  // namespace sengi::pig
