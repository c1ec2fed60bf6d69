#pragma once

#include <cstdint>

#include "base/checksum.h"

namespace sengi::datanode {

class DataFolder;

enum class ReplicaState : uint8_t {
  kFinalized,    // Durable.
  kWriting,      // Open since this DataNode started.
  kInterrupted,  // Found open at a start.
};

enum class Placement : uint8_t {
  kNowhere,   // No byte has come yet.
  kPacked,    // A record of the small-block log.
  kPlain,     // Two files of its own.
  kIncoming,  // The same, for a copy that is not whole yet.
};

struct LogPlace {
  uint32_t segment = 0;
  uint32_t offset = 0;

  bool operator==(const LogPlace&) const = default;
};

// All that a DataNode keeps in memory of one replica.
struct Replica {
  uint64_t id = 0;
  uint64_t stamp = 0;
  uint64_t length = 0;
  uint64_t visible_length = 0;  // What the DataNodes further down the pipeline have too.
  DataFolder* folder = nullptr;
  LogPlace place;            // If packed.
  ChunkChecksums checksums;  // Unless plain and finalized: then the file's header has it.
  uint32_t tail_crc = 0;     // Of the last, partial chunk, while plain and not finalized.
  uint32_t writer = 0;       // The one writer that may change it, or 0.
  ReplicaState state = ReplicaState::kWriting;
  Placement placement = Placement::kNowhere;
  bool is_damaged = false;

  [[nodiscard]] bool is_finalized() const { return state == ReplicaState::kFinalized; }
};

}  // namespace sengi::datanode
