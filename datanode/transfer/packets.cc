#include "datanode/transfer/packets.h"
#include "datanode/transfer/traffic.h"

namespace sengi::datanode {
namespace {

// The kernel copies to and from an aligned buffer faster.
constexpr size_t kPageBytes = 4096;

}  // namespace

void AppendPacketPrefix(std::string& out, const wire::PacketHeader& header) {
  char prefix[wire::kMaxPacketPrefixBytes];
  out.append(prefix, wire::EncodePacketPrefix(header, prefix));
}

Result<> SendPacket(wire::Socket& socket, const Packet& packet) {
  char prefix[wire::kMaxPacketPrefixBytes];
  return socket.Send({{prefix, wire::EncodePacketPrefix(packet.header, prefix)}, packet.bytes.crcs, packet.bytes.data});
}

Result<Packet> PacketReceiver::Receive() {
  BOOST_OUTCOME_TRY(const wire::PacketHeader header, wire::ReceivePacketPrefix(socket_));
  if (header.checksum_bytes != checksums_.SizeFor(header.data_bytes)) {
    return Fail(Errc::kInvalidArgument, "A packet has {} bytes of checksums for {} of data", header.checksum_bytes,
                header.data_bytes);
  }
  if (const size_t needed = size_t{header.data_bytes} + header.checksum_bytes; needed >= capacity_bytes_) {
    capacity_bytes_ = (needed / kPageBytes + 1) * kPageBytes;
    buffer_.reset(static_cast<char*>(std::aligned_alloc(kPageBytes, capacity_bytes_)));
    if (!buffer_) return ErrorFromErrno(ENOMEM);
  }
  const std::span data(buffer_.get(), header.data_bytes);
  const std::span crcs(buffer_.get() + header.data_bytes, header.checksum_bytes);
  BOOST_OUTCOME_TRY(socket_.Receive({crcs, data}));
  const Packet packet{header, {header.offset, {data.data(), data.size()}, {crcs.data(), crcs.size()}, checksums_}};
  if (const std::optional<size_t> bad = checksums_.FindMismatch(packet.bytes.data, crcs.data())) {
    return Fail(Errc::kChecksum, "Checksum error in a packet, at {} in the block", header.offset + *bad);
  }
  return packet;
}

Result<> StorePacket(ReplicaWriter& writer, const Packet& packet) {
  BOOST_OUTCOME_TRY(writer.Append(packet.bytes));
  Traffic().written_bytes += packet.header.data_bytes;
  if (packet.header.is_last) ++Traffic().block_writes;
  const uint64_t end = packet.header.offset + packet.header.data_bytes;
  if (!packet.header.is_last || end == writer.length()) return Ok();
  return Fail(Errc::kInvalidArgument, "The last packet ends at {}, but the replica at {}", end, writer.length());
}

}  // namespace sengi::datanode
