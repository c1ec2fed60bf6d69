#include <benchmark/benchmark.h>

#include <string>

#include "base/checksum.h"

namespace sengi {
namespace {

// What every reader and the last DataNode of a pipeline do for each packet.
void VerifyPacket(benchmark::State& state, ChecksumType type) {
  const ChunkChecksums checksums{.type = type};
  const std::string data(state.range(0), 'x');
  std::string crcs(checksums.SizeFor(data.size()), '\0');
  checksums.Compute(data, crcs.data());
  for (auto _ : state) {
    if (checksums.FindMismatch(data, crcs.data())) state.SkipWithError("good data failed its checksum");
  }
  state.SetBytesProcessed(state.iterations() * state.range(0));
}

BENCHMARK_CAPTURE(VerifyPacket, crc32c, ChecksumType::kCrc32c)->Arg(4 << 10)->Arg(64 << 10);
BENCHMARK_CAPTURE(VerifyPacket, crc32, ChecksumType::kCrc32)->Arg(64 << 10);

}  // namespace
}  // namespace sengi
