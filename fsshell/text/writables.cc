#include "fsshell/text/writables.h"

#include <bit>

#include "base/java_number.h"
#include "base/text.h"
#include "fsshell/format.h"

namespace sengi::fsshell {
namespace {

template <class Integer>
Result<> PrintFixed(DataInput& in, std::string& out) {
  BOOST_OUTCOME_TRY(const Integer value, in.Fixed<Integer>());
  out += std::to_string(value);
  return Ok();
}

template <class Real, class Bits>
Result<> PrintReal(DataInput& in, std::string& out) {
  BOOST_OUTCOME_TRY(const Bits bits, in.Fixed<Bits>());
  out += JavaString(std::bit_cast<Real>(bits));
  return Ok();
}

Result<> PrintVariable(DataInput& in, std::string& out) {
  BOOST_OUTCOME_TRY(const int64_t value, in.VariableInteger());
  out += std::to_string(value);
  return Ok();
}

Result<> PrintBoolean(DataInput& in, std::string& out) {
  BOOST_OUTCOME_TRY(const uint8_t value, in.Fixed<uint8_t>());
  out += value != 0 ? "true" : "false";
  return Ok();
}

Result<> PrintText(DataInput& in, std::string& out) {
  BOOST_OUTCOME_TRY(const std::string_view text, in.SizedBytes());
  out += text;
  return Ok();
}

Result<> PrintBytes(DataInput& in, std::string& out) {
  BOOST_OUTCOME_TRY(const int32_t size, in.Fixed<int32_t>());
  BOOST_OUTCOME_TRY(const std::string_view bytes, in.Bytes(size));
  out += FormatHex(bytes, " ");
  return Ok();
}

Result<> PrintMd5(DataInput& in, std::string& out) {
  BOOST_OUTCOME_TRY(const std::string_view digest, in.Bytes(16));
  out += FormatHex(digest);
  return Ok();
}

Result<> PrintNull(DataInput& /*in*/, std::string& out) {
  out += "(null)";
  return Ok();
}

constexpr std::pair<std::string_view, WritablePrinter> kPrinters[] = {
    {"BooleanWritable", PrintBoolean},
    {"ByteWritable", PrintFixed<int8_t>},
    {"BytesWritable", PrintBytes},
    {"DoubleWritable", PrintReal<double, uint64_t>},
    {"FloatWritable", PrintReal<float, uint32_t>},
    {"IntWritable", PrintFixed<int32_t>},
    {"LongWritable", PrintFixed<int64_t>},
    {"MD5Hash", PrintMd5},
    {"NullWritable", PrintNull},
    {"ShortWritable", PrintFixed<int16_t>},
    {"Text", PrintText},
    {"VIntWritable", PrintVariable},
    {"VLongWritable", PrintVariable},
};

}  // namespace

Result<WritablePrinter> PrinterOf(std::string_view java_class) {
  for (const auto& [name, printer] : kPrinters) {
    if (java_class == fmt::format("org.apache.hadoop.io.{}", name)) return printer;
  }
  return Fail(Errc::kUnsupported, "Only Java can print a {}. Use: hadoop org.apache.hadoop.fs.FsShell -text",
              Printable(java_class));
}

}  // namespace sengi::fsshell
