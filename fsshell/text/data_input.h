#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/codec.h"
#include "base/endian.h"
#include "base/result.h"

namespace sengi::fsshell {

// Reads what Java's DataOutput and Hadoop's WritableUtils wrote. Data that ends too soon gives Errc::kCorrupt.
class DataInput {
 public:
  explicit DataInput(ByteSource source) : source_(std::move(source)) {}
  // `bytes` must outlive it.
  explicit DataInput(std::string_view bytes) : unread_(bytes) {}
  DataInput(const DataInput&) = delete;
  DataInput& operator=(const DataInput&) = delete;

  // Valid until the next call. Memory is taken as the bytes arrive, not on the word of `size`.
  Result<std::string_view> Bytes(int64_t size);
  // After their size as a variable-length integer.
  Result<std::string_view> SizedBytes();
  Result<int64_t> VariableInteger();
  Result<bool> AtEnd();

  template <class Integer>
  Result<Integer> Fixed() {
    BOOST_OUTCOME_TRY(const std::string_view bytes, Bytes(sizeof(Integer)));
    return LoadBigEndian<Integer>(bytes.data());
  }

 private:
  Result<bool> Fill(size_t size);

  ByteSource source_;
  std::string buffer_;
  std::string_view unread_;
};

}  // namespace sengi::fsshell
