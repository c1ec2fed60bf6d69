#include "wire/rpc_frame.h"

#include <google/protobuf/io/coded_stream.h>

#include <initializer_list>

#include "base/endian.h"
#include "wire/proto/rpc.pb.h"

namespace sengi::wire {
namespace {

using ReplyHeader = RpcResponseHeaderProto;

constexpr std::string_view kMagic = "hrpc";
constexpr char kRpcVersion = 9;
constexpr char kSaslAuthentication = '\xdf';

void SealFrame(std::string& out, size_t start) {
  StoreBigEndian(out.data() + start, static_cast<uint32_t>(out.size() - start - kFrameLengthBytes));
}

// Returns where the frame starts.
size_t AppendFrame(std::string& out, std::initializer_list<const Message*> parts) {
  const size_t start = out.size();
  out.append(kFrameLengthBytes, '\0');
  for (const Message* part : parts) AppendDelimited(out, *part);
  SealFrame(out, start);
  return start;
}

Result<> TakeMessage(std::string_view& frame, Message& message) {
  BOOST_OUTCOME_TRY(const std::string_view bytes, TakeDelimited(frame));
  return ParseMessage(bytes, message);
}

// The client's id is left out, which every client accepts.
ReplyHeader ReplyHeaderOf(int32_t call_id, ReplyHeader::RpcStatusProto status) {
  ReplyHeader header;
  header.set_callid(static_cast<uint32_t>(call_id));
  header.set_status(status);
  header.set_serveripcversionnum(kRpcVersion);
  return header;
}

void AppendFailure(std::string& out, ReplyHeader header, const Error& error, ReplyHeader::RpcErrorCodeProto detail) {
  header.set_exceptionclassname(std::string(JavaClassOf(error.code)));
  header.set_errormsg(std::string(error.Message()));
  header.set_errordetail(detail);
  AppendFrame(out, {&header});
}

void FillCallHeader(RpcRequestHeaderProto& header, const CallId& id) {
  header.set_rpckind(RPC_PROTOCOL_BUFFER);
  header.set_rpcop(RpcRequestHeaderProto::RPC_FINAL_PACKET);
  header.set_callid(id.number);
  header.set_clientid(id.client_id.data(), id.client_id.size());
  header.set_retrycount(id.retry_count);
}

}  // namespace

Result<std::optional<std::string_view>> TakeFrame(std::string_view& bytes, size_t max_bytes) {
  if (bytes.size() < kFrameLengthBytes) return std::optional<std::string_view>();
  const size_t length = LoadBigEndian<uint32_t>(bytes.data());
  if (length > max_bytes) {
    return Fail(Errc::kIo, "An RPC frame of {} bytes is longer than the limit of {}", length, max_bytes);
  }
  if (bytes.size() - kFrameLengthBytes < length) return std::optional<std::string_view>();
  const std::string_view frame = bytes.substr(kFrameLengthBytes, length);
  bytes.remove_prefix(kFrameLengthBytes + length);
  return std::optional(frame);
}

Preamble ParsePreamble(std::string_view seven_bytes) {
  if (seven_bytes.starts_with("GET ")) return Preamble::kHttp;
  if (seven_bytes.size() < kPreambleBytes || !seven_bytes.starts_with(kMagic)) return Preamble::kNotRpc;
  if (seven_bytes[kMagic.size()] != kRpcVersion) return Preamble::kOtherVersion;
  const char authentication = seven_bytes[kPreambleBytes - 1];
  if (authentication == kSaslAuthentication) return Preamble::kSasl;
  return authentication == 0 ? Preamble::kSimple : Preamble::kNotRpc;
}

struct CallParser::Headers {
  RpcRequestHeaderProto rpc;
  RequestHeaderProto request;
};

CallParser::CallParser() : headers_(std::make_unique<Headers>()) {}
CallParser::~CallParser() = default;

Result<CallFrame> CallParser::Parse(std::string_view frame) {
  auto& [rpc, request] = *headers_;
  BOOST_OUTCOME_TRY(TakeMessage(frame, rpc));
  CallFrame call{.call_id = rpc.callid(), .retry_count = rpc.retrycount(), .client_id = rpc.clientid()};
  if (call.call_id >= 0) {
    BOOST_OUTCOME_TRY(TakeMessage(frame, request));
    call.protocol = request.declaringclassprotocolname();
    call.method = request.methodname();
  }
  if (!frame.empty()) {
    BOOST_OUTCOME_TRY(call.body, TakeDelimited(frame));
  }
  return call;
}

void AppendReply(std::string& out, int32_t call_id, const Message& response) {
  const ReplyHeader header = ReplyHeaderOf(call_id, ReplyHeader::SUCCESS);
  AppendFrame(out, {&header, &response});
}

void AppendReply(std::string& out, int32_t call_id, std::string_view response) {
  const ReplyHeader header = ReplyHeaderOf(call_id, ReplyHeader::SUCCESS);
  const size_t start = AppendFrame(out, {&header});
  uint8_t prefix[5];
  const uint8_t* end =
      google::protobuf::io::CodedOutputStream::WriteVarint32ToArray(static_cast<uint32_t>(response.size()), prefix);
  out.append(reinterpret_cast<const char*>(prefix), end - prefix).append(response);
  SealFrame(out, start);
}

void AppendErrorReply(std::string& out, int32_t call_id, const Error& error) {
  auto detail = ReplyHeader::ERROR_APPLICATION;
  if (error.code == Errc::kNoSuchMethod) detail = ReplyHeader::ERROR_NO_SUCH_METHOD;
  if (error.code == Errc::kNoSuchProtocol) detail = ReplyHeader::ERROR_NO_SUCH_PROTOCOL;
  AppendFailure(out, ReplyHeaderOf(call_id, ReplyHeader::ERROR), error, detail);
}

void AppendFatalReply(std::string& out, int32_t call_id, const Error& error) {
  const bool is_refusal = error.code == Errc::kAccessDenied || error.code == Errc::kAuthorization;
  AppendFailure(out, ReplyHeaderOf(call_id, ReplyHeader::FATAL), error,
                is_refusal ? ReplyHeader::FATAL_UNAUTHORIZED : ReplyHeader::FATAL_INVALID_RPC_HEADER);
}

void AppendGreeting(std::string& out, std::string_view client_id, std::string_view protocol, std::string_view user) {
  out.append(kMagic).append({kRpcVersion, 0, 0});
  RpcRequestHeaderProto header;
  FillCallHeader(header, {.client_id = client_id, .number = kContextCallId, .retry_count = -1});
  IpcConnectionContextProto context;
  context.mutable_userinfo()->set_effectiveuser(std::string(user));
  context.set_protocol(std::string(protocol));
  AppendFrame(out, {&header, &context});
}

void AppendCall(std::string& out, const CallId& id, std::string_view protocol, std::string_view method,
                const Message& request) {
  RpcRequestHeaderProto header;
  FillCallHeader(header, id);
  RequestHeaderProto target;
  target.set_methodname(std::string(method));
  target.set_declaringclassprotocolname(std::string(protocol));
  target.set_clientprotocolversion(1);
  AppendFrame(out, {&header, &target, &request});
}

Result<ReplyFrame> ParseReply(std::string_view frame) {
  ReplyHeader header;
  BOOST_OUTCOME_TRY(TakeMessage(frame, header));
  ReplyFrame reply{.call_id = static_cast<int32_t>(header.callid()), .is_fatal = header.status() == ReplyHeader::FATAL};
  if (header.status() == ReplyHeader::SUCCESS) {
    BOOST_OUTCOME_TRY(reply.body, TakeDelimited(frame));
    return reply;
  }
  const std::string& text = header.errormsg();
  reply.error = Error{ErrcOfJavaClass(header.exceptionclassname()), text.substr(0, text.find("\n\tat "))};
  return reply;
}

}  // namespace sengi::wire
