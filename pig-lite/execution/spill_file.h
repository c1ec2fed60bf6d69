#pragma once

#include <atomic>
#include <mutex>
#include <span>

#include "base/file.h"
#include "pig-lite/data/memory.h"

namespace sengi::pig {

struct Extent {
  uint64_t offset = 0;
  uint64_t size_bytes = 0;
};

// A temporary file that has no name, so that not even a kill leaves it behind. It is made on first use. Safe from any
// number of threads.
class SpillFile {
 public:
  explicit SpillFile(std::atomic<uint64_t>& total_bytes) : total_bytes_(total_bytes) {}

  Result<Extent> Append(std::string_view bytes);
  // Appends to `out`.
  Result<> Read(const Extent& extent, ByteBuffer& out) const;

  [[nodiscard]] bool empty() const { return size_bytes_ == 0; }

 private:
  std::atomic<uint64_t>& total_bytes_;
  std::mutex mutex_;
  Descriptor file_;
  std::atomic<uint64_t> size_bytes_{0};
};

}  // namespace sengi::pig
