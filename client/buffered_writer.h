#pragma once

#include <optional>
#include <span>

#include "client/streams.h"

namespace sengi::client {

// What the writers share: filling a buffer that the subclass owns, and keeping the first error.
class BufferedWriter : public FileWriter {
 public:
  Result<> Write(std::string_view bytes) final;
  Result<uint64_t> WriteFrom(FileReader& source, uint64_t max_bytes) final;
  Result<> Flush() final;
  Result<> Sync() final;
  Result<> Close() final;
  void Abort() final;
  [[nodiscard]] uint64_t Position() const final { return position_; }

 protected:
  explicit BufferedWriter(uint64_t position) : position_(position) {}

  // Never empty: it first passes on a full buffer.
  virtual Result<std::span<char>> Room() = 0;
  virtual void Fill(size_t bytes) = 0;
  virtual Result<> Push(bool to_disk) = 0;
  virtual Result<> Finish() = 0;
  // Called once, after Finish, an error or Abort.
  virtual void Release() = 0;

 private:
  Result<std::span<char>> CheckedRoom();
  Result<> Keep(Result<> outcome);

  uint64_t position_;
  std::optional<Error> stopped_;
  bool is_closed_ = false;
};

}  // namespace sengi::client
