#pragma once

#include "base/address.h"
#include "datanode/transfer/transfer_context.h"
#include "wire/socket.h"

namespace sengi::wire {
class OpBlockChecksumProto;
class OpReadBlockProto;
class OpTransferBlockProto;
class OpWriteBlockProto;
}  // namespace sengi::wire

// The data-transfer ops, for a request whose token has been checked. Each answers on the socket, errors included.
// After a success the connection can carry another op.
namespace sengi::datanode {

Result<> ServeRead(const TransferContext& context, wire::Socket& socket, const wire::OpReadBlockProto& request);
Result<> ServeWrite(const TransferContext& context, wire::Socket& socket, const wire::OpWriteBlockProto& request);
Result<> ServeChecksum(const TransferContext& context, wire::Socket& socket, const wire::OpBlockChecksumProto& request);
Result<> ServeTransfer(const TransferContext& context, wire::Socket& socket, const wire::OpTransferBlockProto& request);

// The two ends of a copy between DataNodes, which is a write without acks and with one answer at its end.
Result<> SendCopy(const TransferContext& context, const ReplicaReader& reader, const HostPort& target);
Result<> ReceiveCopy(const TransferContext& context, wire::Socket& socket, const wire::OpWriteBlockProto& request);

}  // namespace sengi::datanode
