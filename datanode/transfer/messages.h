#pragma once

#include <string>

#include "base/address.h"
#include "datanode/store/replica_store.h"
#include "wire/proto/data_transfer.pb.h"
#include "wire/socket.h"

// Between the data-transfer protocol's messages and the DataNode's own types.
namespace sengi::datanode {

BlockVersion VersionOf(const wire::ExtendedBlockProto& block);
HostPort TransferAddressOf(const wire::DatanodeInfoProto& node);

wire::Status StatusOf(const Error& error);
wire::BlockOpResponseProto SuccessResponse();
wire::BlockOpResponseProto ErrorResponse(const Error& error);
// The next DataNode's answer, as an error unless it is a success.
Result<> OutcomeOf(const wire::BlockOpResponseProto& response);

Result<> SendMessage(wire::Socket& socket, const wire::Message& message);
// Sends an ErrorResponse if `result` is an error, and returns `result` either way.
template <class T>
Result<T> AnswerIfFailed(wire::Socket& socket, Result<T> result) {
  if (!result) std::ignore = SendMessage(socket, ErrorResponse(result.error()));
  return result;
}

}  // namespace sengi::datanode
