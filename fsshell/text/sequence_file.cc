#include "fsshell/text/sequence_file.h"

#include <optional>
#include <string>

#include "base/text.h"
#include "fsshell/streams.h"
#include "fsshell/text/data_input.h"
#include "fsshell/text/writables.h"

namespace sengi::fsshell {
namespace {

// The only version that Hadoop has written since 2007.
constexpr std::string_view kMark = "SEQ\x06";
constexpr int64_t kSyncBytes = 16;
constexpr int32_t kSyncEscape = -1;

class SequenceFilePrinter {
 public:
  SequenceFilePrinter(const ByteSource& file, const ByteSink& out) : in_(file), out_(out) {}

  Result<> Print() {
    BOOST_OUTCOME_TRY(ReadHeader());
    const Result<> printed = PrintBody();
    BOOST_OUTCOME_TRY(out_(lines_));
    return printed;
  }

 private:
  Result<> ReadHeader() {
    BOOST_OUTCOME_TRY(const std::string_view mark, in_.Bytes(kMark.size()));
    if (mark != kMark) return Fail(Errc::kUnsupported, "SequenceFile version {} is not supported", int{mark.back()});
    for (WritablePrinter* printer : {&print_key_, &print_value_}) {
      BOOST_OUTCOME_TRY(const std::string_view java_class, in_.SizedBytes());
      BOOST_OUTCOME_TRY(*printer, PrinterOf(java_class));
    }
    BOOST_OUTCOME_TRY(const uint8_t is_compressed, in_.Fixed<uint8_t>());
    BOOST_OUTCOME_TRY(const uint8_t has_blocks, in_.Fixed<uint8_t>());
    has_blocks_ = is_compressed != 0 && has_blocks != 0;
    if (is_compressed != 0) {
      BOOST_OUTCOME_TRY(const std::string_view java_class, in_.SizedBytes());
      codec_ = CodecOfJavaClass(java_class);
      if (!codec_) return Fail(Errc::kUnsupported, "Unknown codec: {}", Printable(java_class));
    }
    BOOST_OUTCOME_TRY(const int64_t metadata_pairs, in_.Fixed<uint32_t>());
    for (int64_t i = 0; i < 2 * metadata_pairs; ++i) {
      BOOST_OUTCOME_TRY(in_.SizedBytes());
    }
    BOOST_OUTCOME_TRY(sync_, in_.Bytes(kSyncBytes));
    return Ok();
  }

  Result<> PrintBody() {
    while (true) {
      BOOST_OUTCOME_TRY(const bool at_end, in_.AtEnd());
      if (at_end) return Ok();
      BOOST_OUTCOME_TRY(const int32_t size, in_.Fixed<int32_t>());
      if (size != kSyncEscape && !has_blocks_) {
        BOOST_OUTCOME_TRY(PrintRecord(size));
        continue;
      }
      BOOST_OUTCOME_TRY(const std::string_view sync, in_.Bytes(kSyncBytes));
      if (sync != sync_) return Error{Errc::kCorrupt, "The file is damaged: a sync mark is wrong"};
      BOOST_OUTCOME_TRY(const bool ends_after_mark, in_.AtEnd());
      if (!has_blocks_ || ends_after_mark) continue;
      BOOST_OUTCOME_TRY(PrintBlock());
    }
  }

  // Of a compressed record only the value is compressed.
  Result<> PrintRecord(int32_t size) {
    BOOST_OUTCOME_TRY(const uint32_t key_size, in_.Fixed<uint32_t>());
    BOOST_OUTCOME_TRY(const std::string_view record, in_.Bytes(size));
    if (key_size > record.size()) return Error{Errc::kCorrupt, "The file is damaged: a key is larger than its record"};
    DataInput key(record.substr(0, key_size));
    if (!codec_) {
      DataInput value(record.substr(key_size));
      return PrintLine(key, value);
    }
    BOOST_OUTCOME_TRY(ByteSource plain, Decompressing(*codec_, SourceOf(record.substr(key_size))));
    DataInput value(std::move(plain));
    return PrintLine(key, value);
  }

  // A count, then four compressed runs: the keys' sizes, the keys, the values' sizes and the values. Each value knows
  // its own size.
  Result<> PrintBlock() {
    BOOST_OUTCOME_TRY(const int64_t count, in_.VariableInteger());
    std::string runs[4];
    for (std::string& run : runs) {
      BOOST_OUTCOME_TRY(run, in_.SizedBytes());
    }
    BOOST_OUTCOME_TRY(ByteSource plain_sizes, Decompressing(*codec_, SourceOf(runs[0])));
    BOOST_OUTCOME_TRY(ByteSource plain_keys, Decompressing(*codec_, SourceOf(runs[1])));
    BOOST_OUTCOME_TRY(ByteSource plain_values, Decompressing(*codec_, SourceOf(runs[3])));
    DataInput key_sizes(std::move(plain_sizes));
    DataInput keys(std::move(plain_keys));
    DataInput values(std::move(plain_values));
    for (int64_t i = 0; i < count; ++i) {
      // Bounds a damaged count even where keys and values take no bytes.
      BOOST_OUTCOME_TRY(key_sizes.VariableInteger());
      BOOST_OUTCOME_TRY(PrintLine(keys, values));
    }
    return Ok();
  }

  Result<> PrintLine(DataInput& key, DataInput& value) {
    line_.clear();
    BOOST_OUTCOME_TRY(print_key_(key, line_));
    line_ += '\t';
    BOOST_OUTCOME_TRY(print_value_(value, line_));
    lines_.append(line_).push_back('\n');
    return lines_.size() < kPumpBytes ? Ok() : out_(std::exchange(lines_, {}));
  }

  DataInput in_;
  const ByteSink& out_;
  WritablePrinter print_key_ = nullptr;
  WritablePrinter print_value_ = nullptr;
  std::optional<Codec> codec_;
  bool has_blocks_ = false;
  std::string sync_;
  std::string line_;
  std::string lines_;
};

}  // namespace

// The version is a control character, so text that begins with SEQ is not taken for one.
bool IsSequenceFileMark(std::string_view start) {
  return start.size() == kMark.size() && start.starts_with("SEQ") && start.back() >= 1 && start.back() < '\t';
}

Result<> PrintSequenceFile(const ByteSource& file, const ByteSink& out) {
  return SequenceFilePrinter(file, out).Print();
}

}  // namespace sengi::fsshell
