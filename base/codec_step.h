#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "base/codec.h"
#include "base/result.h"

// The one shape that codec.cc drives every compression library through.
namespace sengi {

class CodecStep {
 public:
  CodecStep() = default;
  CodecStep(const CodecStep&) = delete;
  CodecStep& operator=(const CodecStep&) = delete;
  virtual ~CodecStep() = default;

  // Takes from the front of `in` and fills the front of `out`, and shortens both. Each is under 4 GiB.
  // `is_last` says that no input follows `in`. True if the output so far is a whole number of streams.
  virtual Result<bool> Run(std::string_view& in, std::span<char>& out, bool is_last) = 0;
};

using NewCodecStep = Result<std::unique_ptr<CodecStep>>;

NewCodecStep NewInflater(Codec codec);
NewCodecStep NewDeflater(Codec codec);
NewCodecStep NewBzip2Decoder(Codec codec);
NewCodecStep NewBzip2Encoder(Codec codec);
NewCodecStep NewZstdDecoder(Codec codec);
NewCodecStep NewZstdEncoder(Codec codec);
NewCodecStep NewBlockDecoder(Codec codec);
NewCodecStep NewBlockEncoder(Codec codec);

}  // namespace sengi
