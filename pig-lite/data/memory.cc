#include "pig-lite/data/memory.h"

#include <algorithm>

namespace sengi::pig {

std::string_view EmptyText() {
  static constexpr char kPadding[kPaddingBytes] = {};
  return {std::begin(kPadding), std::begin(kPadding)};
}

void Memory::AddTextBlock(size_t least_bytes) {
  const size_t size_bytes = std::max({least_bytes + 1, text_bytes_, size_t{960}});
  text_next_ = Allocate<char>(size_bytes);
  text_end_ = text_next_ + size_bytes;
  text_bytes_ += size_bytes;
}

void ByteBuffer::Grow(size_t more_bytes) {
  Block larger(std::max({size_bytes_ + more_bytes + 1, block_.size() * 2, size_t{192}}));
  view().copy(larger.data(), size_bytes_);
  block_ = std::move(larger);
}

}  // namespace sengi::pig
