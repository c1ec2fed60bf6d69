#include "fsshell/text/decode.h"

#include "fsshell/streams.h"
#include "fsshell/text/sequence_file.h"

namespace sengi::fsshell {

Result<> DecodeToText(std::string_view name, client::FileReader& file, const ByteSink& out) {
  constexpr std::string_view kGzipMark = "\x1f\x8b";
  constexpr std::string_view kAvroMark = "Obj\x01";
  char start[4];
  BOOST_OUTCOME_TRY(const size_t count, file.Read(start));
  const std::string_view mark(start, count);
  const ByteSource again = SourceOf(mark);
  const ByteSource whole = [&](std::span<char> buffer) {
    Result<size_t> repeated = again(buffer);
    return repeated.value() > 0 ? repeated : file.Read(buffer);
  };
  if (IsSequenceFileMark(mark)) return PrintSequenceFile(whole, out);
  if (mark == kAvroMark) return Error{Errc::kUnsupported, "Sengi's -text does not decode Avro"};
  const std::optional<Codec> codec = mark.starts_with(kGzipMark) ? Codec::kGzip : CodecOfFileName(name);
  if (!codec) return Pump(whole, out);
  BOOST_OUTCOME_TRY(const ByteSource plain, Decompressing(*codec, whole));
  return Pump(plain, out);
}

}  // namespace sengi::fsshell
