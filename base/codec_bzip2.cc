#include <bzlib.h>

#include "base/codec_step.h"
#include "base/shared_library.h"

namespace sengi {
namespace {

struct Bzip2 {
  SharedLibrary library{"libbz2.so.1"};
  decltype(&BZ2_bzDecompressInit) start_decoding = SENGI_FUNCTION_OF(library, BZ2_bzDecompressInit);
  decltype(&BZ2_bzDecompress) decode = SENGI_FUNCTION_OF(library, BZ2_bzDecompress);
  decltype(&BZ2_bzDecompressEnd) end_decoding = SENGI_FUNCTION_OF(library, BZ2_bzDecompressEnd);
  decltype(&BZ2_bzCompressInit) start_encoding = SENGI_FUNCTION_OF(library, BZ2_bzCompressInit);
  decltype(&BZ2_bzCompress) encode = SENGI_FUNCTION_OF(library, BZ2_bzCompress);
  decltype(&BZ2_bzCompressEnd) end_encoding = SENGI_FUNCTION_OF(library, BZ2_bzCompressEnd);
};

const Bzip2& Library() {
  static const Bzip2 bzip2;
  return bzip2;
}

class Bzip2Step : public CodecStep {
 public:
  explicit Bzip2Step(bool encodes) : encodes_(encodes) {}
  ~Bzip2Step() override { EndStream(); }

  Result<bool> Run(std::string_view& in, std::span<char>& out, bool is_last) override {
    if (!is_in_stream_) {
      constexpr int kBlockHundredsOfKilobytes = 9;
      const int status = encodes_ ? Library().start_encoding(&stream_, kBlockHundredsOfKilobytes, 0, 0)
                                  : Library().start_decoding(&stream_, 0, 0);
      if (status != BZ_OK) return Error{Errc::kIo, "bzip2 has no memory"};
      is_in_stream_ = true;
    }
    stream_.next_in = const_cast<char*>(in.data());
    stream_.avail_in = static_cast<unsigned>(in.size());
    stream_.next_out = out.data();
    stream_.avail_out = static_cast<unsigned>(out.size());
    const int status = encodes_ ? Library().encode(&stream_, is_last ? BZ_FINISH : BZ_RUN) : Library().decode(&stream_);
    in.remove_prefix(in.size() - stream_.avail_in);
    out = out.last(stream_.avail_out);
    if (status < 0)
      return Error{Errc::kCorrupt, status == BZ_DATA_ERROR_MAGIC ? "the header is wrong" : "it is damaged"};
    if (status == BZ_STREAM_END) EndStream();
    return !is_in_stream_;
  }

 private:
  void EndStream() {
    if (std::exchange(is_in_stream_, false)) (encodes_ ? Library().end_encoding : Library().end_decoding)(&stream_);
  }

  bool encodes_;
  bool is_in_stream_ = false;
  bz_stream stream_{};
};

NewCodecStep NewStep(bool encodes) {
  BOOST_OUTCOME_TRY(Library().library.status());
  return std::make_unique<Bzip2Step>(encodes);
}

}  // namespace

NewCodecStep NewBzip2Decoder(Codec /*codec*/) { return NewStep(false); }

NewCodecStep NewBzip2Encoder(Codec /*codec*/) { return NewStep(true); }

}  // namespace sengi
