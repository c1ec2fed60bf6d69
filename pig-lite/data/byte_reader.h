#pragma once

#include <string_view>

#include "base/endian.h"

namespace sengi::pig {

// Takes fields off bytes that may be cut short or damaged. From then on `valid` is false and numbers are 0.
struct ByteReader {
  std::string_view Bytes(size_t count) {
    valid = valid && count <= rest.size();
    const std::string_view bytes = rest.substr(0, count);
    rest.remove_prefix(bytes.size());
    return bytes;
  }

  template <class Integer>
  Integer BigEndian() {
    const std::string_view bytes = Bytes(sizeof(Integer));
    return valid ? LoadBigEndian<Integer>(&bytes.front()) : 0;
  }

  std::string_view rest;
  bool valid = true;
};

}  // namespace sengi::pig
