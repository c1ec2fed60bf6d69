#include "datanode/store/replica_table.h"

#include <algorithm>

#include "datanode/store/data_folder.h"

namespace sengi::datanode {
namespace {

// A fence matters only while the old writer may still be about, so the oldest blocks' fences can go.
constexpr size_t kFreezesRemembered = 100'000;

}  // namespace

ReplicaTable::BlockLock::BlockLock(ReplicaTable& table, uint64_t id) : table_(table), id_(id) {
  std::unique_lock lock(table_.locks_mutex_);
  table_.unlocked_.wait(lock, [&] { return std::ranges::count(table_.locked_ids_, id_) == 0; });
  table_.locked_ids_.push_back(id_);
}

ReplicaTable::BlockLock::~BlockLock() {
  const std::lock_guard lock(table_.locks_mutex_);
  std::erase(table_.locked_ids_, id_);
  table_.unlocked_.notify_all();
}

void ReplicaTable::Announce(uint64_t id) const {
  if (listener_) listener_(id);
}

std::optional<Replica> ReplicaTable::Find(uint64_t id) const {
  const std::lock_guard lock(mutex_);
  const auto entry = replicas_.find(id);
  if (entry == replicas_.end() || !entry->second.folder->is_present()) return std::nullopt;
  return entry->second;
}

Result<Replica> ReplicaTable::Require(uint64_t id, uint64_t stamp) const {
  const std::optional<Replica> replica = Find(id);
  if (!replica) return Fail(Errc::kReplicaNotFound, "Replica not found for blk_{}_{}", id, stamp);
  if (replica->stamp < stamp) {
    return Fail(Errc::kReplicaNotFound, "Replica not found for blk_{}_{}: this one has the older stamp {}", id, stamp,
                replica->stamp);
  }
  return *replica;
}

std::vector<Replica> ReplicaTable::ListFrom(uint64_t first_id, size_t count) const {
  std::vector<Replica> listed;
  const std::lock_guard lock(mutex_);
  for (auto entry = replicas_.lower_bound(first_id); entry != replicas_.end() && listed.size() < count; ++entry) {
    if (entry->second.folder->is_present()) listed.push_back(entry->second);
  }
  return listed;
}

size_t ReplicaTable::size() const {
  const std::lock_guard lock(mutex_);
  return replicas_.size();
}

void ReplicaTable::Put(const Replica& replica) {
  const std::lock_guard lock(mutex_);
  Replica& entry = replicas_[replica.id];
  used_bytes_ += replica.length - entry.length;
  entry = replica;
}

void ReplicaTable::Erase(uint64_t id) {
  const std::lock_guard lock(mutex_);
  if (const auto entry = replicas_.extract(id)) used_bytes_ -= entry.mapped().length;
}

uint32_t ReplicaTable::NewWriterNumber() {
  const uint32_t number = ++last_writer_;
  return number != 0 ? number : ++last_writer_;
}

void ReplicaTable::Freeze(uint64_t id, uint64_t recovery_stamp) {
  const std::lock_guard lock(mutex_);
  if (freeze_stamps_.size() >= kFreezesRemembered) freeze_stamps_.erase(freeze_stamps_.begin());
  uint64_t& stamp = freeze_stamps_[id];
  stamp = std::max(stamp, recovery_stamp);
}

std::optional<uint64_t> ReplicaTable::FreezeStampOf(uint64_t id) const {
  const std::lock_guard lock(mutex_);
  const auto entry = freeze_stamps_.find(id);
  return entry == freeze_stamps_.end() ? std::nullopt : std::optional(entry->second);
}

Result<> ReplicaTable::CheckNotFrozen(uint64_t id, uint64_t stamp) const {
  if (FreezeStampOf(id).value_or(0) <= stamp) return Ok();
  return Fail(Errc::kRecoveryInProgress, "blk_{} is being recovered, so it cannot be written under stamp {}", id,
              stamp);
}

}  // namespace sengi::datanode
