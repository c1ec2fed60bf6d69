#include <algorithm>
#include <random>

#include "base/text.h"
#include "pig-lite/data/print.h"
#include "pig-lite/formats/avro.h"
#include "pig-lite/formats/avro_schema.h"

namespace sengi::pig {
namespace {

using Kind = AvroType::Kind;

void WriteLong(int64_t value, ByteBuffer& out) {
  uint64_t rest = static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63);
  for (; rest >= 0x80; rest >>= 7) out.Append(static_cast<char>(rest | 0x80));
  out.Append(static_cast<char>(rest));
}

void WriteText(std::string_view text, ByteBuffer& out) {
  WriteLong(static_cast<int64_t>(text.size()), out);
  out.Append(text);
}

bool Fits(const Value& value, const AvroType& type) {
  const Type wanted = type.kind == Kind::kNull ? Type::kNull : type.ToField().type;
  if (type.kind == Kind::kEnum) return std::ranges::count(type.symbols, value.text) != 0;
  if (type.kind == Kind::kFixed) return !value.IsNull() && value.text.size() == type.fixed_bytes;
  if (value.type == Type::kDateTime) return wanted == Type::kLong;
  if (wanted == Type::kBytes || wanted == Type::kChars) return value.type == Type::kBytes || value.type == Type::kChars;
  return value.type == wanted || (IsNumber(value.type) && value.type < wanted && wanted <= Type::kDouble);
}

Result<> Write(const Value& value, const AvroType& type, ByteBuffer& out);

Result<> WriteItems(const Value& value, const AvroType& type, ByteBuffer& out) {
  const size_t step = type.kind == Kind::kMap ? 2 : 1;
  if (!value.items.empty()) WriteLong(static_cast<int64_t>(value.items.size() / step), out);
  for (size_t i = 0; i < value.items.size(); i += step) {
    if (type.kind == Kind::kMap) WriteText(value.items[i].text, out);
    const Value& item = value.items[i + step - 1];
    const bool unwraps =
        type.kind == Kind::kArray && type.children[0].Plain().kind != Kind::kRecord && item.items.size() == 1;
    BOOST_OUTCOME_TRY(Write(unwraps ? item.items[0] : item, type.children[0], out));
  }
  WriteLong(0, out);
  return Ok();
}

Result<> WriteBranch(const Value& value, const AvroType& type, ByteBuffer& out) {
  const auto is_usual = [&](const AvroType& branch) {
    return value.IsNull() ? branch.kind == Kind::kNull : &branch == &type.Plain();
  };
  auto branch = std::ranges::find_if(type.children, is_usual);
  if (branch == type.children.end())
    branch = std::ranges::find_if(type.children, std::bind_front(Fits, std::cref(value)));
  if (branch == type.children.end())
    return Fail(Errc::kInvalidArgument, "'{}' fits no branch of an Avro union", Printable(ToText(value)));
  WriteLong(branch - type.children.begin(), out);
  return Write(value, *branch, out);
}

Result<> Write(const Value& value, const AvroType& type, ByteBuffer& out) {
  if (type.kind == Kind::kUnion) return WriteBranch(value, type, out);
  const bool is_simple = type.kind != Kind::kRecord && type.kind != Kind::kArray && type.kind != Kind::kMap;
  const Type complex = type.kind == Kind::kRecord ? Type::kTuple : (type.kind == Kind::kMap ? Type::kMap : Type::kBag);
  if (type.kind == Kind::kBytes && !value.IsNull()) {
    WriteText(ToText(value), out);
    return Ok();
  }
  if (is_simple ? !Fits(value, type) : value.type != complex) {
    return Fail(Errc::kInvalidArgument, "a value of type {} does not fit the Avro {} {}",
                value.IsNull() ? "null" : NameOf(value.type), type.name, type.field_name);
  }
  const double real = value.type >= Type::kFloat ? value.real : static_cast<double>(value.integer);
  switch (type.kind) {  // clang-format off
    case Kind::kBoolean: out.Append(static_cast<char>(value.integer)); break;
    case Kind::kInt: case Kind::kLong: WriteLong(value.type == Type::kDateTime ? value.time.epoch_millis : value.integer, out); break;
    case Kind::kFloat: out.AppendRaw(static_cast<float>(real)); break;
    case Kind::kDouble: out.AppendRaw(real); break;
    case Kind::kString: WriteText(value.text, out); break;
    case Kind::kFixed: out.Append(value.text); break;
    case Kind::kEnum: WriteLong(std::ranges::find(type.symbols, value.text) - type.symbols.begin(), out); break;
    case Kind::kArray: case Kind::kMap: return WriteItems(value, type, out);
    default: break;
  }  // clang-format on
  for (size_t i = 0; i < type.children.size(); ++i) {
    static const Value missing;
    BOOST_OUTCOME_TRY(Write(i < value.items.size() ? value.items[i] : missing, type.children[i], out));
  }
  return Ok();
}

class AvroStorer : public Storer {
 public:
  AvroStorer(std::optional<std::string> schema_text, std::string record_name)
      : schema_text_(std::move(schema_text)), record_name_(std::move(record_name)) {
    std::random_device random;
    while (sync_.size() < kAvroSyncBytes) sync_ += static_cast<char>(random());
  }

  Result<Layout> Prepare(const std::optional<Schema>& schema) override {
    if (!schema_text_) {
      if (!schema) return Fail(Errc::kInvalidArgument, "AvroStorage needs a schema: name the fields with AS");
      BOOST_OUTCOME_TRY(schema_text_, AvroSchemaText(*schema, record_name_));
    }
    BOOST_OUTCOME_TRY(type_, AvroType::Parse(*schema_text_));
    ByteBuffer header;
    header.Append(kAvroMagic);
    WriteLong(1, header);
    WriteText("avro.schema", header);
    WriteText(*schema_text_, header);
    WriteLong(0, header);
    header.Append(sync_);
    return Layout{.header = std::string(header.view()), .part_suffix = ".avro", .is_text = false};
  }

  Result<> Encode(const Batch& rows, EncodedRows& out) const override {
    ByteBuffer block;
    for (size_t row = 0; row < rows.size; ++row) {
      BOOST_OUTCOME_TRY(Write(rows.At(row), type_, block));
    }
    if (rows.size == 0) return Ok();
    WriteLong(static_cast<int64_t>(rows.size), out.part);
    WriteText(block.view(), out.part);
    out.part.Append(sync_);
    return Ok();
  }

 private:
  std::optional<std::string> schema_text_;
  std::string record_name_;
  std::string sync_;
  AvroType type_;
};

}  // namespace

Result<std::shared_ptr<Storer>> MakeAvroStorer(std::span<const std::string> arguments) {
  BOOST_OUTCOME_TRY(std::optional<std::string> schema_text, GivenAvroSchema(arguments));
  return std::make_shared<AvroStorer>(std::move(schema_text),
                                      arguments.empty() || arguments[0].empty() ? "pig_output" : arguments[0]);
}

}  // namespace sengi::pig
