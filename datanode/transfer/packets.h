#pragma once

#include <cstdlib>
#include <memory>
#include <string>

#include "datanode/store/replica_writer.h"
#include "wire/data_transfer.h"

namespace sengi::datanode {

void AppendPacketPrefix(std::string& out, const wire::PacketHeader& header);

struct Packet {
  wire::PacketHeader header;
  CheckedBytes bytes;
};

Result<> SendPacket(wire::Socket& socket, const Packet& packet);

// Receives a write's packets and checks their CRCs.
class PacketReceiver {
 public:
  PacketReceiver(wire::Socket& socket, const ChunkChecksums& checksums) : socket_(socket), checksums_(checksums) {}

  // The packet's views last until the next call.
  Result<Packet> Receive();

 private:
  wire::Socket& socket_;
  const ChunkChecksums checksums_;
  std::unique_ptr<char, decltype(&std::free)> buffer_{nullptr, std::free};
  size_t capacity_bytes_ = 0;
};

// Appends a packet's bytes. The last packet must end where the replica does.
Result<> StorePacket(ReplicaWriter& writer, const Packet& packet);

}  // namespace sengi::datanode
