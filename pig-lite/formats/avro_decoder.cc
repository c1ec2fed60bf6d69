#include "pig-lite/formats/avro_decoder.h"

#include <isa-l/igzip_lib.h>
#include <snappy-c.h>

#include "base/checksum.h"
#include "base/codec.h"
#include "base/endian.h"
#include "base/shared_library.h"
#include "base/text.h"
#include "pig-lite/data/cast.h"
#include "pig-lite/data/memory.h"

namespace sengi::pig {
namespace {

using Kind = AvroType::Kind;

Error Damaged() { return {Errc::kCorrupt, "a block is damaged, or over 256 MiB"}; }

Result<std::string> ReadAll(const ByteSource& source) {
  constexpr size_t kStepBytes = 64 << 10;
  std::string bytes;
  while (bytes.size() <= kMaxAvroBlockBytes) {
    const size_t before = bytes.size();
    bytes.resize(before + kStepBytes);
    BOOST_OUTCOME_TRY(const size_t size, source(std::span(bytes).subspan(before)));
    bytes.resize(before + size);
    if (size == 0) return bytes;
  }
  return Damaged();
}

// Without the header and checksum that Hadoop's deflate has.
Result<std::string> Inflate(std::string& bytes) {
  const auto state = std::make_unique<inflate_state>();
  isal_inflate_init(state.get());
  state->next_in = reinterpret_cast<uint8_t*>(bytes.data());
  state->avail_in = static_cast<uint32_t>(bytes.size());
  return ReadAll([&](std::span<char> buffer) -> Result<size_t> {
    if (state->block_state == ISAL_BLOCK_FINISH) return 0;
    state->next_out = reinterpret_cast<uint8_t*>(buffer.data());
    state->avail_out = static_cast<uint32_t>(buffer.size());
    const bool failed = isal_inflate(state.get()) < 0;
    if (failed || (state->avail_out != 0 && state->block_state != ISAL_BLOCK_FINISH)) return Damaged();
    return buffer.size() - state->avail_out;
  });
}

Result<std::string> Unsnap(std::string_view bytes) {
  static SharedLibrary library("libsnappy.so.1");
  static auto* const length_of = SENGI_FUNCTION_OF(library, snappy_uncompressed_length);
  static auto* const uncompress = SENGI_FUNCTION_OF(library, snappy_uncompress);
  BOOST_OUTCOME_TRY(library.status());
  if (bytes.size() < sizeof(uint32_t)) return Damaged();
  const size_t packed = bytes.size() - sizeof(uint32_t);
  size_t size = 0;
  if (length_of(bytes.data(), packed, &size) != SNAPPY_OK || size > kMaxAvroBlockBytes) return Damaged();
  std::string plain(size, '\0');
  if (uncompress(bytes.data(), packed, plain.data(), &size) != SNAPPY_OK ||
      Crc(ChecksumType::kCrc32, plain) != LoadBigEndian<uint32_t>(&bytes[packed])) {
    return Damaged();
  }
  return plain;
}

}  // namespace

int64_t AvroDecoder::Long() {
  uint64_t bits = 0;
  for (int shift = 0; shift < 64 && !rest.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(Bytes(1)[0]);
    bits |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return static_cast<int64_t>(bits >> 1 ^ -(bits & 1));
  }
  valid = false;
  return 0;
}

size_t AvroDecoder::Count() {
  const int64_t count = Long();
  if (count < 0) Long();  // The run's size in bytes.
  const size_t items = count < 0 ? -static_cast<size_t>(count) : count;
  valid = valid && items <= rest.size() + spare_items_;
  return valid ? items : 0;
}

size_t AvroDecoder::Index(size_t count) {
  const auto index = static_cast<size_t>(Long());
  valid = valid && index < count;
  return index;
}

Value AvroDecoder::Read(const AvroType& type) {
  if (!valid) return {};
  size_t index = 0;
  if (type.kind == Kind::kUnion || type.kind == Kind::kEnum) index = Index(type.children.size() + type.symbols.size());
  std::string_view raw;
  if (type.kind == Kind::kFloat || type.kind == Kind::kDouble)
    raw = Bytes(type.kind == Kind::kFloat ? sizeof(float) : sizeof(double));
  if (!valid) return {};
  switch (type.kind) {  // clang-format off
    case Kind::kNull: return {};
    case Kind::kBoolean: return Value::Boolean(Bytes(1) == "\x01");
    case Kind::kInt: return Value::Int(static_cast<int32_t>(Long()));
    case Kind::kLong: return Value::Long(Long());
    case Kind::kFloat: return Value::Float(LoadRaw<float>(&raw.front()));
    case Kind::kDouble: return Value::Double(LoadRaw<double>(&raw.front()));
    case Kind::kBytes: return Value::Bytes(Text());
    case Kind::kFixed: return Value::Bytes(Bytes(type.fixed_bytes));
    case Kind::kString: return Value::Chars(RepairUtf8(Text()));
    case Kind::kEnum: return Value::Chars(type.symbols[index]);
    case Kind::kUnion: return Read(type.children[index]);
    case Kind::kArray: case Kind::kMap: return Items(type);
    case Kind::kRecord: break;
  }  // clang-format on
  Value tuple = Value::Tuple({});
  for (const AvroType& field : type.children) tuple.items.push_back(Read(field));
  return tuple;
}

Value AvroDecoder::Items(const AvroType& type) {
  Value value{type.kind == Kind::kMap ? Type::kMap : Type::kBag};
  while (size_t count = Count()) {
    for (; count > 0 && valid; --count) {
      const size_t before = rest.size();
      if (type.kind == Kind::kMap) value.items.push_back(Value::Chars(RepairUtf8(Text())));
      Value item = Read(type.children[0]);
      value.items.push_back(type.kind == Kind::kMap || item.type == Type::kTuple ? std::move(item)
                                                                                 : Value::Tuple({std::move(item)}));
      if (rest.size() == before && --spare_items_ == 0) valid = false;
    }
  }
  return value;
}

Result<std::string> DecompressAvroBlock(std::string_view codec, std::string bytes) {
  if (codec == "null") return bytes;
  if (codec == "deflate") return Inflate(bytes);
  if (codec == "snappy") return Unsnap(bytes);
  if (codec != "zstandard" && codec != "bzip2")
    return Fail(Errc::kUnsupported, "pig-lite lacks the codec '{}'", Printable(codec));
  BOOST_OUTCOME_TRY(const ByteSource source,
                    Decompressing(codec == "bzip2" ? Codec::kBzip2 : Codec::kZstd, SourceOf(bytes)));
  return ReadAll(source);
}

}  // namespace sengi::pig
