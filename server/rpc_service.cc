#include "server/rpc_service.h"

#include "server/rpc_channel.h"
#include "wire/rpc_frame.h"

namespace sengi::server {
namespace {

template <class Append>
void Answer(std::shared_ptr<RpcChannel>& owner, Append append) {
  const std::shared_ptr<RpcChannel> channel = std::move(owner);
  Invariant(channel != nullptr, "a call is answered once");
  if (std::string* output = channel->FinishCall()) append(*output);
}

}  // namespace

RpcReply::~RpcReply() {
  if (channel_) Fail({Errc::kRetriable, "The server gave the call up"});
}

void RpcReply::Send(std::string_view serialized_response) {
  Answer(channel_, [&](std::string& output) { wire::AppendReply(output, call_id_, serialized_response); });
}

void RpcReply::Send(const google::protobuf::MessageLite& response) {
  Answer(channel_, [&](std::string& output) { wire::AppendReply(output, call_id_, response); });
}

void RpcReply::Fail(const Error& error) {
  Answer(channel_, [&](std::string& output) { wire::AppendErrorReply(output, call_id_, error); });
}

RpcCaller& RpcReply::caller() const { return channel_->caller(); }

bool RpcReply::IsConnected() const { return channel_->is_open(); }

void RpcReply::Disconnect() { channel_->Close(); }

}  // namespace sengi::server
