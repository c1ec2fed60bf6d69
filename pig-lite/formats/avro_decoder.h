#pragma once

#include <string>
#include <string_view>

#include "pig-lite/data/byte_reader.h"
#include "pig-lite/data/value.h"
#include "pig-lite/formats/avro_schema.h"

namespace sengi::pig {

inline constexpr size_t kMaxAvroBlockBytes = 256 << 20;

// Reads Avro's binary encoding. After the bytes run out or go wrong, it gives empty values and `valid` is false.
class AvroDecoder : public ByteReader {
 public:
  explicit AvroDecoder(std::string_view bytes) : ByteReader{bytes} {}

  int64_t Long();
  std::string_view Text() { return Bytes(Long()); }
  // The number of items in the next run of an array or a map; 0 at its end.
  size_t Count();
  Value Read(const AvroType& type);

 private:
  Value Items(const AvroType& type);
  size_t Index(size_t count);

  size_t spare_items_ = 1 << 20;  // Items that take no bytes, such as nulls, have no other bound.
};

Result<std::string> DecompressAvroBlock(std::string_view codec, std::string bytes);

}  // namespace sengi::pig
