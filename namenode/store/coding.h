#pragma once

#include <google/protobuf/io/coded_stream.h>

#include <cstdint>
#include <string>
#include <string_view>

// The two things that the NameNode's stored values are made of: varints, and bytes after their count.
namespace sengi::namenode {

template <class... Integer>
void PutNumbers(std::string& out, Integer... numbers) {
  constexpr size_t kLongestVarint = 10;
  uint8_t bytes[kLongestVarint * sizeof...(Integer)];
  uint8_t* end = bytes;
  ((end = google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(static_cast<uint64_t>(numbers), end)), ...);
  out.append(reinterpret_cast<const char*>(bytes), static_cast<size_t>(end - bytes));
}

inline void PutBytes(std::string& out, std::string_view bytes) {
  PutNumbers(out, bytes.size());
  out += bytes;
}

// Past the end of its input it gives zeros and empty strings, and `ok` turns false.
class Decoder {
 public:
  explicit Decoder(std::string_view input)
      : input_(input), stream_(reinterpret_cast<const uint8_t*>(input.data()), static_cast<int>(input.size())) {}

  template <class Integer = uint64_t>
  Integer Number() {
    uint64_t number = 0;
    ok_ = ok_ && stream_.ReadVarint64(&number);
    return static_cast<Integer>(ok_ ? number : 0);
  }

  template <class... Integer>
  void Numbers(Integer&... numbers) {
    ((numbers = Number<Integer>()), ...);
  }

  // The size of a list whose items take at least a byte each.
  size_t Count() {
    const uint64_t count = Number();
    ok_ = ok_ && count <= Rest().size();
    return ok_ ? count : 0;
  }

  std::string_view Bytes() {
    const size_t size = Count();
    const std::string_view bytes = Rest().substr(0, size);
    stream_.Skip(static_cast<int>(size));
    return bytes;
  }

  void Require(bool holds) { ok_ = ok_ && holds; }
  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] bool HasMore() const { return ok_ && !Rest().empty(); }

 private:
  [[nodiscard]] std::string_view Rest() const { return input_.substr(static_cast<size_t>(stream_.CurrentPosition())); }

  std::string_view input_;
  google::protobuf::io::CodedInputStream stream_;
  bool ok_ = true;
};

}  // namespace sengi::namenode
