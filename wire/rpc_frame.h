#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "wire/delimited.h"

// Hadoop RPC as bytes, for both ends. After the preamble, a frame is a 4-byte length and then delimited messages.
// Functions named Append write a whole frame; those that parse take a frame without its length.
namespace sengi::wire {

inline constexpr std::string_view kClientProtocol = "org.apache.hadoop.hdfs.protocol.ClientProtocol";
inline constexpr std::string_view kClientDatanodeProtocol = "org.apache.hadoop.hdfs.protocol.ClientDatanodeProtocol";

inline constexpr size_t kPreambleBytes = 7;
inline constexpr size_t kFrameLengthBytes = 4;
inline constexpr size_t kMaxFrameBytes = size_t{128} << 20;
inline constexpr size_t kClientIdBytes = 16;

inline constexpr int32_t kUnknownCallId = -1;  // In a fatal reply to a frame that could not be read.
inline constexpr int32_t kContextCallId = -3;
inline constexpr int32_t kPingCallId = -4;
inline constexpr int32_t kSaslCallId = -33;

// Removes the first frame from `bytes` and returns it, or nothing if it has not all arrived.
Result<std::optional<std::string_view>> TakeFrame(std::string_view& bytes, size_t max_bytes = kMaxFrameBytes);

// The server's end.

enum class Preamble : uint8_t { kSimple, kSasl, kHttp, kOtherVersion, kNotRpc };
Preamble ParsePreamble(std::string_view seven_bytes);

struct CallFrame {
  int32_t call_id = 0;
  int32_t retry_count = -1;
  std::string_view client_id;
  // Empty for the negative call ids, whose body is an IpcConnectionContextProto, an RpcSaslProto or nothing.
  std::string_view protocol;
  std::string_view method;
  std::string_view body;  // For ParseMessage.
};

// One for each connection, so that parsing allocates nothing after the first call.
class CallParser {
 public:
  CallParser();
  ~CallParser();

  // `body` views the frame. The other views last until the next call.
  Result<CallFrame> Parse(std::string_view frame);

 private:
  struct Headers;
  std::unique_ptr<Headers> headers_;
};

void AppendReply(std::string& out, int32_t call_id, const Message& response);
// For a response that is serialised already, such as one from the retry cache.
void AppendReply(std::string& out, int32_t call_id, std::string_view response);
// The connection stays open.
void AppendErrorReply(std::string& out, int32_t call_id, const Error& error);
// The server closes the connection after it.
void AppendFatalReply(std::string& out, int32_t call_id, const Error& error);

// The client's end.

struct CallId {
  std::string_view client_id;
  int32_t number = 0;
  int32_t retry_count = 0;
};

// The preamble and the connection context, under simple authentication.
void AppendGreeting(std::string& out, std::string_view client_id, std::string_view protocol, std::string_view user);
void AppendCall(std::string& out, const CallId& id, std::string_view protocol, std::string_view method,
                const Message& request);

struct ReplyFrame {
  int32_t call_id = 0;
  bool is_fatal = false;
  std::optional<Error> error;  // Without Java's stack trace.
  std::string_view body;
};
Result<ReplyFrame> ParseReply(std::string_view frame);

}  // namespace sengi::wire
