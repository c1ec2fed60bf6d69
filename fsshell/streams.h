#pragma once

#include <cstddef>

#include "base/codec.h"
#include "base/result.h"
#include "client/streams.h"

namespace sengi::fsshell {

// Large enough to make calls rare, and small enough to stay in a core's cache.
inline constexpr size_t kPumpBytes = size_t{256} << 10;

using sengi::SourceOf;

inline ByteSource SourceOf(client::FileReader& file) {
  return [&file](std::span<char> buffer) { return file.Read(buffer); };
}

// Moves all that is left of `source`.
Result<> Pump(const ByteSource& source, const ByteSink& sink);

}  // namespace sengi::fsshell
