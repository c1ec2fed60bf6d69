#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "base/file.h"
#include "datanode/store/replica.h"

namespace sengi::datanode {

// A replica as it was at one moment: its length and its last chunk's CRC agree even while it grows, and it stays
// readable if it is deleted or moved. Errc::kCorrupt and Errc::kChecksum mean that the replica is at fault.
class ReplicaReader {
 public:
  using Visitor = std::function<Result<>(uint64_t offset, std::string_view data, std::string_view crcs)>;

  // The caller holds the block's lock.
  static Result<ReplicaReader> Open(const Replica& replica);

  // With its checksums filled in.
  [[nodiscard]] const Replica& replica() const { return replica_; }

  // For a range that starts on a chunk's boundary and ends on one or at the replica's end.
  Result<> ReadCrcs(uint64_t offset, uint64_t data_bytes, char* crcs) const;
  Result<> ReadData(uint64_t offset, std::span<char> data) const;
  // Shows `visit` a range piece by piece, each checked against its CRCs. It starts on a chunk's boundary, and may end
  // anywhere.
  Result<> ReadChecked(uint64_t offset, uint64_t end, const Visitor& visit) const;
  // The CRC of the partial last chunk of the first `length` bytes, or 0 if there is none.
  [[nodiscard]] Result<uint32_t> TailCrcAt(uint64_t length) const;
  // So that the next read shows what the disk holds.
  void DropFromCache() const;

  // For sendfile.
  [[nodiscard]] int data_file() const { return data_.get(); }
  [[nodiscard]] uint64_t data_start() const { return data_start_; }

 private:
  explicit ReplicaReader(const Replica& replica) : replica_(replica) {}
  Result<> OpenPacked();
  Result<> OpenPlain();

  Replica replica_;
  Descriptor data_;
  Descriptor crcs_;  // Unless they are in the same file.
  uint64_t data_start_ = 0;
  uint64_t crcs_start_ = 0;
};

}  // namespace sengi::datanode
