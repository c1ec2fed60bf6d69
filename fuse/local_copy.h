#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "base/file.h"
#include "client/streams.h"

namespace sengi::fuse {

// A file's contents on the local disk. It has no name there, so even a killed mount leaves nothing behind.
class LocalCopy {
 public:
  // Of the first `length` bytes of `source`.
  static Result<LocalCopy> Make(const std::filesystem::path& folder, client::FileReader& source, uint64_t length);

  [[nodiscard]] uint64_t length() const { return length_; }

  Result<size_t> ReadAt(uint64_t offset, std::span<char> buffer) const;
  Result<> WriteAt(uint64_t offset, std::string_view bytes);
  Result<> Resize(uint64_t length);
  Result<> CopyTo(client::FileWriter& writer) const;
  // Gives it a name, durably, in the folder where it was made.
  Result<> KeepAs(const std::filesystem::path& path) const;

 private:
  explicit LocalCopy(Descriptor file) : file_(std::move(file)) {}

  Descriptor file_;
  uint64_t length_ = 0;
};

}  // namespace sengi::fuse
