#pragma once

#include <boost/endian/conversion.hpp>
#include <string>

namespace sengi {

template <class Integer>
Integer LoadBigEndian(const char* bytes) {
  return boost::endian::endian_load<Integer, sizeof(Integer), boost::endian::order::big>(
      reinterpret_cast<const unsigned char*>(bytes));
}

template <class Integer>
void StoreBigEndian(char* bytes, Integer value) {
  boost::endian::endian_store<Integer, sizeof(Integer), boost::endian::order::big>(
      reinterpret_cast<unsigned char*>(bytes), value);
}

template <class Integer>
void AppendBigEndian(std::string& out, Integer value) {
  char bytes[sizeof(Integer)];
  StoreBigEndian(bytes, value);
  out.append(bytes, sizeof(bytes));
}

}  // namespace sengi
