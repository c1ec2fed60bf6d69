#pragma once

#include <string_view>

#include "base/codec.h"
#include "base/result.h"
#include "client/streams.h"

namespace sengi::fsshell {

// What -text prints. The first bytes tell gzip and SequenceFile, and the name tells the other codecs.
Result<> DecodeToText(std::string_view name, client::FileReader& file, const ByteSink& out);

}  // namespace sengi::fsshell
