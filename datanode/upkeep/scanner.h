#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <set>

#include "base/clock.h"
#include "datanode/settings.h"
#include "datanode/store/replica_store.h"

namespace sengi::datanode {

// Finds damage before it is needed: checks suspects at once, and every replica once in a period, at a gentle rate. Its
// place in the pass and the damage that it has found outlast a restart.
class Scanner {
 public:
  Scanner(ReplicaStore& store, const Clock& clock, const ScannerSettings& settings);

  // From any thread.
  void Suspect(uint64_t id);

  // Checks one replica, if one is due. Returns how long it will have nothing to do, unless a suspect comes. For one
  // thread at a time.
  std::chrono::steady_clock::duration Step();

 private:
  std::optional<uint64_t> TakeSuspect();
  void Check(uint64_t id);
  void ContinuePass();
  void Save();

  ReplicaStore& store_;
  const Clock& clock_;
  const ScannerSettings settings_;

  std::mutex mutex_;
  std::set<uint64_t> suspects_;

  std::set<uint64_t> damaged_;
  int64_t pass_started_ms_;          // Since the epoch.
  std::optional<uint64_t> next_id_;  // Nothing between passes.
  Instant rested_at_;
  Instant saved_at_;
  bool must_save_ = false;
};

}  // namespace sengi::datanode
