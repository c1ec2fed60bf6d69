#pragma once

#include <string_view>

#include "base/codec.h"
#include "base/result.h"

namespace sengi::fsshell {

// Of a file's first four bytes.
bool IsSequenceFileMark(std::string_view start);

// A line for each record: the key, a tab and the value. Takes plain, record-compressed and block-compressed files.
Result<> PrintSequenceFile(const ByteSource& file, const ByteSink& out);

}  // namespace sengi::fsshell
