#include "pig-lite/formats/bin_storage.h"

#include <bit>

#include "base/text.h"
#include "pig-lite/data/big_number.h"
#include "pig-lite/data/byte_reader.h"
#include "pig-lite/data/cast.h"
#include "pig-lite/formats/type_codes.h"
#include "pig-lite/parser/limits.h"

namespace sengi::pig {
namespace {

using enum Type;

constexpr std::string_view kRowMarker = "\x01\x02\x03";
constexpr uint8_t kLongCharsCode = 60;
constexpr int32_t kMinuteMillis = 60'000;
constexpr size_t kChunkBytes = 256 << 10;
constexpr size_t kMaxRowBytes = 256 << 20;

std::string TwosComplement(mpz_class number) {
  const size_t size = mpz_sizeinbase(number.get_mpz_t(), 2) / 8 + 1;
  if (number < 0) number += mpz_class(1) << 8 * size;
  std::string bytes(size, '\0');
  const size_t used = (mpz_sizeinbase(number.get_mpz_t(), 2) + 7) / 8;
  mpz_export(&bytes[size - used], nullptr, 1, 1, 0, 0, number.get_mpz_t());
  return bytes;
}

mpz_class FromTwosComplement(std::string_view bytes) {
  mpz_class number;
  mpz_import(number.get_mpz_t(), bytes.size(), 1, 1, 0, 0, bytes.data());
  if (!bytes.empty() && static_cast<int8_t>(bytes[0]) < 0) number -= mpz_class(1) << 8 * bytes.size();
  return number;
}

void Write(const Value& value, std::string& out) {
  const bool is_short_text = value.type == kChars && value.text.size() < UINT16_MAX;
  out += static_cast<char>(value.type == kChars && !is_short_text ? kLongCharsCode : CodeOf(value.type));
  const std::string text = value.type == kBigInteger ? TwosComplement(BigNumber::Of(value.text).unscaled) : value.text;
  const size_t count = IsComplex(value.type) ? value.items.size() / (value.type == kMap ? 2 : 1) : text.size();
  switch (value.type) {  // clang-format off
    case kNull: break;
    case kBoolean: out += static_cast<char>(value.integer); break;
    case kInt: AppendBigEndian(out, static_cast<int32_t>(value.integer)); break;
    case kLong: AppendBigEndian(out, value.integer); break;
    case kFloat: AppendBigEndian(out, std::bit_cast<int32_t>(static_cast<float>(value.real))); break;
    case kDouble: AppendBigEndian(out, std::bit_cast<int64_t>(value.real)); break;
    case kBag: AppendBigEndian(out, uint64_t{count}); break;
    case kDateTime:
      AppendBigEndian(out, value.time.epoch_millis);
      AppendBigEndian(out, static_cast<int16_t>(value.time.offset_millis / kMinuteMillis));
      break;
    default:
      is_short_text ? AppendBigEndian(out, static_cast<uint16_t>(count)) : AppendBigEndian(out, static_cast<uint32_t>(count));
  }  // clang-format on
  out += text;
  for (const Value& item : value.items) Write(item, out);
}

Value Read(ByteReader& in, size_t depth);

Value ReadCollection(ByteReader& in, Type type, size_t depth) {
  Value value{type};
  const uint64_t count =
      type == kBag ? in.BigEndian<uint64_t>() : uint64_t{in.BigEndian<uint32_t>()} * (type == kMap ? 2 : 1);
  for (uint64_t i = 0; i < count && in.valid; ++i) {
    const Type found = value.items.emplace_back(Read(in, depth + 1)).type;
    if ((type == kBag && found != kTuple) || (type == kMap && i % 2 == 0 && found != kChars)) in.valid = false;
  }
  return value;
}

Value Read(ByteReader& in, size_t depth) {
  const auto code = in.BigEndian<uint8_t>();
  const Type type = code == kLongCharsCode ? kChars : TypeOfCode(code).value_or(kAny);
  if (type == kAny || depth > kMaxNesting) in.valid = false;
  if (!in.valid || type == kNull) return {};
  if (IsComplex(type)) return ReadCollection(in, type, depth);
  switch (type) {  // clang-format off
    case kBoolean: return Value::Boolean(in.BigEndian<uint8_t>() != 0);
    case kInt: return Value::Int(in.BigEndian<int32_t>());
    case kLong: return Value::Long(in.BigEndian<int64_t>());
    case kFloat: return Value::Float(std::bit_cast<float>(in.BigEndian<int32_t>()));
    case kDouble: return Value::Double(std::bit_cast<double>(in.BigEndian<int64_t>()));
    case kDateTime: return Value::Time({in.BigEndian<int64_t>(), in.BigEndian<int16_t>() * kMinuteMillis});
    default: break;
  }  // clang-format on
  const std::string_view bytes = in.Bytes(code == CodeOf(kChars) ? in.BigEndian<uint16_t>() : in.BigEndian<uint32_t>());
  if (!IsBigNumber(type)) return type == kChars ? Value::Chars(RepairUtf8(bytes)) : Value::Bytes(bytes);
  const std::optional<BigNumber> number =
      type == kBigInteger ? BigNumber{FromTwosComplement(bytes)} : BigNumber::ParseDecimal(bytes);
  return number ? Value{.type = type, .text = number->ToString()} : Value();
}

// Only decoding finds where a row ends, so it is done here, in order.
class BinScan : public Scan {
 public:
  BinScan(std::string name, std::unique_ptr<client::FileReader> reader)
      : name_(std::move(name)), reader_(std::move(reader)) {}

  Result<Piece> Next() override {
    BOOST_OUTCOME_TRY(std::vector<Value> rows, NextRows());
    if (rows.empty()) return Piece();
    return Piece([rows = std::move(rows)](const BatchSink& sink, Warnings&) {
      return sink(FromValues(rows, {.type = kTuple}));
    });
  }

  Result<std::vector<Value>> NextRows() {
    std::vector<Value> rows;
    for (bool grew = true; rows.empty() && grew && buffer_.size() <= kMaxRowBytes;) {
      const size_t before = buffer_.size();
      buffer_.resize(before + std::max(before, kChunkBytes));
      BOOST_OUTCOME_TRY(const size_t size, reader_->Read(std::span(buffer_).subspan(before)));
      buffer_.resize(before + size);
      grew = size != 0;
      rows = TakeRows();
    }
    if (!rows.empty() || buffer_.empty()) return rows;
    return Fail(Errc::kCorrupt, "{} is damaged, or was not stored with BinStorage", Printable(name_));
  }

 private:
  std::vector<Value> TakeRows() {
    std::vector<Value> rows;
    size_t left = buffer_.size();
    for (ByteReader in{buffer_}; in.Bytes(kRowMarker.size()) == kRowMarker; left = in.rest.size()) {
      Value row = Read(in, 0);
      if (!in.valid || row.type != kTuple) break;
      rows.push_back(std::move(row));
    }
    buffer_.erase(0, buffer_.size() - left);
    return rows;
  }

  std::string name_;
  std::unique_ptr<client::FileReader> reader_;
  std::string buffer_;
};

Field FieldLike(const Value& value) {
  Field field{.type = value.IsNull() ? kBytes : value.type};
  if ((value.type != kTuple && value.type != kBag) || value.items.empty()) return field;
  field.inner.emplace();
  for (const Value& item : value.type == kBag ? value.items[0].items : value.items)
    field.inner->push_back(FieldLike(item));
  return field;
}

struct BinLoader : Loader {
  explicit BinLoader(const Environment& environment) : environment(environment) {}

  // As in Apache Pig, the first row gives the types.
  Result<std::optional<Schema>> FindSchema(const std::string& location) const override {
    const Result<std::vector<InputFile>> files = ListInputFiles(environment, location);
    if (!files || files.value().empty()) return std::nullopt;
    BOOST_OUTCOME_TRY(std::unique_ptr<client::FileReader> reader, OpenDecompressed(files.value()[0]));
    BOOST_OUTCOME_TRY(const std::vector<Value> rows, BinScan(files.value()[0].name, std::move(reader)).NextRows());
    return rows.empty() ? std::nullopt : FieldLike(rows[0]).inner;
  }

  Result<std::unique_ptr<Scan>> Open(const InputFile& file, const ScanRequest& /*request*/) const override {
    BOOST_OUTCOME_TRY(std::unique_ptr<client::FileReader> reader, OpenDecompressed(file));
    return std::make_unique<BinScan>(file.name, std::move(reader));
  }

  const Environment& environment;
};

struct BinStorer : Storer {
  Result<Layout> Prepare(const std::optional<Schema>& /*schema*/) override { return Layout{.is_text = false}; }

  Result<> Encode(const Batch& rows, EncodedRows& out) const override {
    std::string bytes;
    for (size_t row = 0; row < rows.size; ++row) Write(rows.At(row), bytes += kRowMarker);
    out.part.Append(bytes);
    return Ok();
  }
};

}  // namespace

Result<std::shared_ptr<Loader>> MakeBinLoader(const Environment& environment,
                                              std::span<const std::string> /*arguments*/) {
  return std::make_shared<BinLoader>(environment);
}

Result<std::shared_ptr<Storer>> MakeBinStorer(std::span<const std::string> /*arguments*/) {
  return std::make_shared<BinStorer>();
}

}  // namespace sengi::pig
