#include "fsshell/streams.h"

#include <memory>

namespace sengi::fsshell {

Result<> Pump(const ByteSource& source, const ByteSink& sink) {
  struct alignas(4096) Buffer {
    char bytes[kPumpBytes];
  };
  const auto buffer = std::make_unique_for_overwrite<Buffer>();
  while (true) {
    BOOST_OUTCOME_TRY(const size_t count, source(buffer->bytes));
    if (count == 0) return Ok();
    BOOST_OUTCOME_TRY(sink({buffer->bytes, count}));
  }
}

}  // namespace sengi::fsshell
