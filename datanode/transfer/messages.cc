#include "datanode/transfer/messages.h"

namespace sengi::datanode {

BlockVersion VersionOf(const wire::ExtendedBlockProto& block) { return {block.blockid(), block.generationstamp()}; }

HostPort TransferAddressOf(const wire::DatanodeInfoProto& node) {
  return {node.id().ipaddr(), static_cast<uint16_t>(node.id().xferport())};
}

wire::Status StatusOf(const Error& error) {
  switch (error.code) {
    case Errc::kInvalidToken:
      return wire::ERROR_ACCESS_TOKEN;
    case Errc::kChecksum:
      return wire::ERROR_CHECKSUM;
    case Errc::kUnsupported:
      return wire::ERROR_UNSUPPORTED;
    default:
      return wire::ERROR;
  }
}

wire::BlockOpResponseProto SuccessResponse() {
  wire::BlockOpResponseProto response;
  response.set_status(wire::SUCCESS);
  response.set_firstbadlink("");  // The Go client hangs on a shorter message.
  return response;
}

wire::BlockOpResponseProto ErrorResponse(const Error& error) {
  wire::BlockOpResponseProto response = SuccessResponse();
  response.set_status(StatusOf(error));
  response.set_message(std::string(error.Message()));
  return response;
}

Result<> OutcomeOf(const wire::BlockOpResponseProto& response) {
  if (response.status() == wire::SUCCESS) return Ok();
  return Fail(Errc::kBrokenPipe, "Another DataNode answered {}: {}", wire::Status_Name(response.status()),
              response.message());
}

Result<> SendMessage(wire::Socket& socket, const wire::Message& message) {
  std::string bytes;
  wire::AppendDelimited(bytes, message);
  return socket.Send(bytes);
}

}  // namespace sengi::datanode
