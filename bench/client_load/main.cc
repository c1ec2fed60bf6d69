// Sengi's client as a load generator. bench/client_loads.py describes the dialogue.

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <random>
#include <thread>
#include <vector>

#include "client/aligned_buffer.h"
#include "client/context.h"

namespace sengi::client {
namespace {

constexpr size_t kPatternBytes = size_t{1} << 20;

struct Job {
  std::string work;
  std::string folder;
  size_t threads = 0;
  size_t count = 0;
  size_t bytes = 0;
  uint16_t replication = 0;
};

// Two periods, so that a piece may start anywhere in the first.
const std::string& Pattern() {
  static const std::string pattern = [] {
    std::string bytes(2 * kPatternBytes, '\0');
    for (uint32_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>((i % kPatternBytes * 2654435761U) >> 24);
    return bytes;
  }();
  return pattern;
}

Result<> Check(std::span<const char> piece, size_t count, uint64_t offset) {
  if (count == piece.size() && std::memcmp(piece.data(), &Pattern()[offset % kPatternBytes], count) == 0) return Ok();
  return Fail(Errc::kCorrupt, "wrong bytes at {}", offset);
}

Result<> Write(FileSystem& file_system, const std::string& path, const Job& job) {
  BOOST_OUTCOME_TRY(const auto writer, file_system.Create(path, {.replication = job.replication}));
  for (size_t done = 0; done < job.bytes; done += kPatternBytes) {
    BOOST_OUTCOME_TRY(writer->Write({Pattern().data(), std::min(kPatternBytes, job.bytes - done)}));
  }
  return writer->Close();
}

Result<> Read(FileSystem& file_system, const std::string& path, const Job& job, std::span<char> buffer) {
  BOOST_OUTCOME_TRY(const auto reader, file_system.Open(path));
  for (size_t done = 0; done < job.bytes; done += kPatternBytes) {
    const std::span<char> piece = buffer.first(std::min(kPatternBytes, job.bytes - done));
    BOOST_OUTCOME_TRY(const size_t count, reader->Read(piece));
    BOOST_OUTCOME_TRY(Check(piece, count, done));
  }
  return Ok();
}

Result<> RunThread(FileSystem& file_system, const Job& job, size_t thread) {
  const AlignedBuffer buffer(kPatternBytes);
  const auto path = [&](size_t number) { return fmt::format("{}/{}-{}", job.folder, thread, number); };
  if (job.work == "write" || job.work == "read") {
    for (size_t i = 0; i < job.count; ++i) {
      BOOST_OUTCOME_TRY(job.work == "write" ? Write(file_system, path(i), job)
                                            : Read(file_system, path(i), job, buffer.span()));
    }
    return Ok();
  }
  if (job.work != "random") return Fail(Errc::kUnsupported, "there is no work named {}", job.work);
  BOOST_OUTCOME_TRY(const auto reader, file_system.Open(path(0)));
  std::mt19937_64 random(thread);
  const std::span<char> piece = buffer.span().first(job.bytes);
  for (size_t i = 0; i < job.count; ++i) {
    const uint64_t offset = random() % (reader->Length() - job.bytes);
    BOOST_OUTCOME_TRY(const size_t count, reader->ReadAt(offset, piece));
    BOOST_OUTCOME_TRY(Check(piece, count, offset));
  }
  return Ok();
}

template <class T>
void ExitIfFailed(const Result<T>& result) {
  if (result) return;
  std::cerr << result.error().Message() << '\n';
  std::_Exit(1);
}

int Main(const char* address) {
  Context context{Config()};
  const auto file_system = context.FileSystemOf({.scheme = "hdfs", .authority = address});
  ExitIfFailed(file_system);
  Pattern();
  for (Job job; std::cin >> job.work >> job.folder >> job.threads >> job.count >> job.bytes >> job.replication;) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::jthread> threads;
    for (size_t thread = 0; thread < job.threads; ++thread) {
      threads.emplace_back([&, thread] { ExitIfFailed(RunThread(*file_system.value(), job, thread)); });
    }
    threads.clear();
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << std::endl;
  }
  return 0;
}

}  // namespace
}  // namespace sengi::client

int main(int argc, char** argv) { return argc == 2 ? sengi::client::Main(argv[1]) : 2; }
