#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "datanode/store/plain_file.h"
#include "datanode/store/replica.h"
#include "datanode/store/replica_table.h"

namespace sengi::datanode {

// Bytes whose CRCs have been checked. The chunks count from the first byte, which need not start one of the block's.
struct CheckedBytes {
  uint64_t offset = 0;
  std::string_view data;
  std::string_view crcs;
  ChunkChecksums checksums;
};

// The right to change one replica. Recovery or deletion may take it away at any time, and every method fails from then
// on. For one thread. It is of no further use after an error.
class ReplicaWriter {
 public:
  enum class Mode : uint8_t {
    kInPlace,  // Readers see each change.
    kCopy,     // Nobody sees it until Install().
  };

  // These three are for the store, which holds the block's lock.
  ReplicaWriter(ReplicaTable& table, const Replica& replica, Mode mode);
  // Makes an existing replica an open, plain one with this stamp and at most this length, durably.
  Result<> TakeOverLocked(uint64_t stamp, uint64_t length);
  Result<> FinalizeLocked();

  ReplicaWriter(const ReplicaWriter&) = delete;
  // Discards a copy that was not installed.
  ~ReplicaWriter();

  // Stores what lies beyond the replica's end. The bytes survive the process, but not yet a power cut.
  Result<> Append(const CheckedBytes& bytes);
  // Makes all that was appended durable.
  Result<> Sync();
  // Shows readers that the whole pipeline has this much.
  Result<> Acknowledge(uint64_t length);
  // Makes the replica durable and finalized, and announces it.
  Result<> Finalize();
  // Makes a copy durable and puts it in the place of any replica that is no better.
  Result<> Install(ReplicaState state);

  [[nodiscard]] uint64_t length() const { return replica_.length; }

 private:
  template <class Change>
  Result<> WithLock(Change change);
  Result<> Refresh();
  void Publish();
  Result<> AppendLocked(const CheckedBytes& bytes);
  uint32_t ComputeCrcs(const CheckedBytes& bytes);
  Result<> AppendToPlain(std::string_view data, uint32_t tail_crc);
  Result<> MoveToPlain();
  Result<> SyncLocked();
  Result<> SyncPlain();
  Result<> RenamePlain(const Replica& renamed);
  Result<> FailReplicaIf(Result<> synced);
  Result<> InstallLocked(ReplicaState state);

  ReplicaTable& table_;
  Replica replica_;
  Mode mode_;
  const uint32_t number_;
  std::optional<PlainFile> file_;
  std::string crcs_;
  uint64_t written_back_ = 0;
  bool has_durable_bytes_ = false;
  bool has_durable_name_ = false;
};

}  // namespace sengi::datanode
