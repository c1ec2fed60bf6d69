#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>

namespace sengi::client {

// Uninitialised bytes that start on a page. The kernel copies into such a buffer up to three times as fast.
class AlignedBuffer {
 public:
  AlignedBuffer() = default;
  explicit AlignedBuffer(size_t size) : bytes_(static_cast<char*>(::operator new(size, kPage))), size_(size) {}

  [[nodiscard]] char* data() const { return bytes_.get(); }
  [[nodiscard]] std::span<char> span() const { return {data(), bytes_ ? size_ : 0}; }
  explicit operator bool() const { return static_cast<bool>(bytes_); }

 private:
  static constexpr std::align_val_t kPage{4096};
  struct Free {
    void operator()(char* bytes) const { ::operator delete(bytes, kPage); }
  };

  std::unique_ptr<char, Free> bytes_;
  size_t size_ = 0;
};

}  // namespace sengi::client
