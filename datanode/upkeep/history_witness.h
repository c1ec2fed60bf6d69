#pragma once

#include <compare>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string_view>

#include "datanode/store/folder_set.h"

namespace sengi::datanode {

struct HistoryMark {
  uint64_t run = 0;
  uint64_t sequence = 0;

  auto operator<=>(const HistoryMark&) const = default;
};

// Remembers how far the namespace had got, so that a NameNode on an older copy of its folder finds out. For any thread.
class HistoryWitness {
 public:
  explicit HistoryWitness(const FolderSet& folders) : folders_(folders) {}

  // Zeros if this DataNode has seen nothing of that cluster.
  HistoryMark NewestIn(std::string_view cluster_id);
  // For the cluster that was last asked about. Never waits for a disk.
  void Note(HistoryMark mark);
  // Stores the mark if it has changed. For one thread at a time.
  Result<> Save();

 private:
  const FolderSet& folders_;
  std::mutex mutex_;
  std::optional<uint32_t> cluster_crc_;
  HistoryMark newest_;
  HistoryMark saved_;
};

}  // namespace sengi::datanode
