#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace google::protobuf {
class MessageLite;
}

// A delimited message is its length as a varint, then its bytes.
namespace sengi::wire {

using Message = google::protobuf::MessageLite;

void AppendDelimited(std::string& out, const Message& message);

struct DelimitedSize {
  size_t prefix_bytes = 0;
  size_t message_bytes = 0;
};
// Nothing while `bytes` ends inside the varint. An error if that is malformed or says more than `max_bytes`.
Result<std::optional<DelimitedSize>> PeekDelimitedSize(std::string_view bytes, size_t max_bytes);

// Removes one delimited message from the front of `bytes` and returns it. An error unless it is all there.
Result<std::string_view> TakeDelimited(std::string_view& bytes);

// An error, which names the message, if the bytes are malformed or lack a required field. Logs nothing.
Result<> ParseMessage(std::string_view bytes, Message& message);

}  // namespace sengi::wire
