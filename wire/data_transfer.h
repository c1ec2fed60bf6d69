#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/checksum.h"
#include "base/result.h"
#include "wire/delimited.h"
#include "wire/socket.h"

// The data-transfer protocol as bytes, for clients and DataNodes. Its messages are in proto/data_transfer.proto.
namespace sengi::wire {

class ChecksumProto;

enum class Op : uint8_t {
  kWriteBlock = 80,
  kReadBlock = 81,
  kReplaceBlock = 83,
  kCopyBlock = 84,
  kBlockChecksum = 85,
  kTransferBlock = 86,
  kRequestShortCircuitDescriptors = 87,
  kReleaseShortCircuitDescriptors = 88,
  kRequestShortCircuitMemory = 89,
  kBlockGroupChecksum = 90,
};

// A request is the version, the op and a delimited message.
inline constexpr size_t kOpPrefixBytes = 3;
void AppendOp(std::string& out, Op op, const Message& request);
// The op may be one that the enumeration lacks. The error tells another version from a SASL handshake.
Result<Op> ParseOpPrefix(const char* three_bytes);

void FillChecksumProto(ChecksumProto& proto, const ChunkChecksums& checksums);
// Refuses a chunk size of zero or above the size of a packet.
Result<ChunkChecksums> ChecksumsOf(const ChecksumProto& proto);

inline constexpr int64_t kHeartbeatSeqno = -1;
inline constexpr int64_t kUnknownSeqno = -2;
inline constexpr size_t kMaxPacketBytes = size_t{16} << 20;  // Checksums and data.

// A packet is two lengths, this header, the checksums and the data.
struct PacketHeader {
  uint64_t offset = 0;  // In the block.
  int64_t seqno = 0;
  uint32_t data_bytes = 0;
  uint32_t checksum_bytes = 0;
  bool is_last = false;
  bool sync = false;

  bool operator==(const PacketHeader&) const = default;
};

inline constexpr size_t kPacketLengthsBytes = 6;
// The lengths and the header. With `sync` it has two bytes more, which libhdfs3 cannot read: never set it for a reader.
inline constexpr size_t kPacketPrefixBytes = 31;
inline constexpr size_t kMaxPacketPrefixBytes = 33;

// Returns how many bytes it wrote.
size_t EncodePacketPrefix(const PacketHeader& header, char* out);

// The size of the whole prefix, from its first six bytes.
size_t PacketPrefixSize(const char* six_bytes);
// Checks that the lengths agree and are within the limit.
Result<PacketHeader> ParsePacketPrefix(std::string_view prefix);
Result<PacketHeader> ReceivePacketPrefix(Socket& socket);

}  // namespace sengi::wire
