#include "wire/delimited.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/message_lite.h>

namespace sengi::wire {

void AppendDelimited(std::string& out, const Message& message) {
  using google::protobuf::io::CodedOutputStream;
  const auto size = static_cast<uint32_t>(message.ByteSizeLong());
  const size_t start = out.size();
  out.resize(start + CodedOutputStream::VarintSize32(size) + size);
  auto* target = reinterpret_cast<uint8_t*>(out.data() + start);
  message.SerializeWithCachedSizesToArray(CodedOutputStream::WriteVarint32ToArray(size, target));
}

Result<std::optional<DelimitedSize>> PeekDelimitedSize(std::string_view bytes, size_t max_bytes) {
  constexpr size_t kMaxVarintBytes = 5;
  bytes = bytes.substr(0, kMaxVarintBytes);
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  uint64_t size = 0;
  if (!input.ReadVarint64(&size)) {
    if (bytes.size() < kMaxVarintBytes) return std::optional<DelimitedSize>();
    return Error{Errc::kIo, "A message has a malformed length"};
  }
  if (size > max_bytes) return Fail(Errc::kIo, "A message of {} bytes is longer than the limit of {}", size, max_bytes);
  return std::optional(DelimitedSize{static_cast<size_t>(input.CurrentPosition()), size});
}

Result<std::string_view> TakeDelimited(std::string_view& bytes) {
  const auto peeked = PeekDelimitedSize(bytes, bytes.size());
  const std::optional<DelimitedSize> size = peeked ? peeked.value() : std::nullopt;
  if (!size || size->prefix_bytes + size->message_bytes > bytes.size()) {
    return Error{Errc::kIo, "A frame ends in the middle of a message"};
  }
  const std::string_view message = bytes.substr(size->prefix_bytes, size->message_bytes);
  bytes.remove_prefix(size->prefix_bytes + size->message_bytes);
  return message;
}

Result<> ParseMessage(std::string_view bytes, Message& message) {
  if (message.ParsePartialFromArray(bytes.data(), static_cast<int>(bytes.size())) && message.IsInitialized()) {
    return Ok();
  }
  return Fail(Errc::kIo, "A malformed {} arrived", message.GetTypeName());
}

}  // namespace sengi::wire
