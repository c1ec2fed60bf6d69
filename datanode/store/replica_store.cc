#include "datanode/store/replica_store.h"

#include <tuple>

#include "server/log.h"

namespace sengi::datanode {
namespace {

using BlockLock = ReplicaTable::BlockLock;

bool BlamesReplica(const Error& error) { return error.code == Errc::kCorrupt || error.code == Errc::kChecksum; }

Result<> CheckOnDisk(const Result<ReplicaReader>& opened) {
  if (!opened) return opened.error();
  const ReplicaReader& reader = opened.value();
  reader.DropFromCache();
  return reader.ReadChecked(0, reader.replica().length, [](auto&&...) { return Ok(); });
}

bool IsSameBytes(const Replica& before, const Replica& now) {
  const auto identity = [](const Replica& replica) {
    return std::tie(replica.folder, replica.placement, replica.place, replica.stamp);
  };
  return identity(before) == identity(now);
}

}  // namespace

Result<std::unique_ptr<ReplicaStore>> ReplicaStore::Open(Disk& disk, const Clock& clock,
                                                         const std::vector<std::filesystem::path>& roots,
                                                         const FolderOptions& options) {
  auto store = std::make_unique<ReplicaStore>();
  BOOST_OUTCOME_TRY(store->folders_.Open(disk, clock, roots, options, [&](const std::vector<Replica>& replicas) {
    for (const Replica& replica : replicas) store->Admit(replica);
  }));
  return store;
}

void ReplicaStore::Admit(const Replica& found) {
  const std::optional<Replica> rival = table_.Find(found.id);
  const auto merit = [](const Replica& replica) {
    // A killed process may have left open plain files unsynced, whereas a start syncs the log.
    return std::tuple(replica.stamp, replica.length, !replica.is_damaged, replica.is_finalized(),
                      replica.placement == Placement::kPacked);
  };
  const bool wins = !rival || merit(found) > merit(*rival);
  if (wins) table_.Put(found);
  if (!rival) return;
  const Replica& loser = wins ? *rival : found;
  const Replica& winner = wins ? found : *rival;
  if (winner.is_damaged) return;
  if (winner.placement == Placement::kPlain) {
    const bool shares_data_file = loser.placement == Placement::kPlain && loser.folder == winner.folder;
    if (shares_data_file) std::ignore = RemoveFile(loser.folder->files().ChecksumPath(loser));
    if (shares_data_file || (!winner.is_finalized() && !winner.folder->files().SyncAsFound(winner))) return;
  }
  std::ignore = loser.folder->Remove(loser);  // If it stays, the next start decides the same.
}

Result<ReplicaReader> ReplicaStore::Read(BlockVersion block) {
  const BlockLock lock(table_, block.id);
  BOOST_OUTCOME_TRY(const Replica replica, table_.Require(block.id, block.stamp));
  return ReplicaReader::Open(replica);
}

Result<Replica> ReplicaStore::NewReplica(BlockVersion block, ChunkChecksums checksums) {
  BOOST_OUTCOME_TRY(table_.CheckNotFrozen(block.id, block.stamp));
  BOOST_OUTCOME_TRY(DataFolder* const folder, folders_.ChooseForWriting());
  if (checksums.type == ChecksumType::kNone) checksums = {};
  return Replica{.id = block.id, .stamp = block.stamp, .folder = folder, .checksums = checksums};
}

Result<ReplicaStore::Writer> ReplicaStore::Create(BlockVersion block, ChunkChecksums checksums, bool replaces_older) {
  const BlockLock lock(table_, block.id);
  BOOST_OUTCOME_TRY(const Replica replica, NewReplica(block, checksums));
  if (const std::optional<Replica> old = table_.Find(block.id)) {
    if (!replaces_older || old->is_finalized() || old->stamp >= block.stamp) {
      return Fail(Errc::kAlreadyExists, "blk_{} already exists on this DataNode and thus cannot be created", block.id);
    }
    BOOST_OUTCOME_TRY(old->folder->Remove(*old));
  }
  return std::make_unique<ReplicaWriter>(table_, replica, ReplicaWriter::Mode::kInPlace);
}

Result<ReplicaStore::Writer> ReplicaStore::CreateCopy(BlockVersion block, ChunkChecksums checksums) {
  BOOST_OUTCOME_TRY(const Replica replica, NewReplica(block, checksums));
  return std::make_unique<ReplicaWriter>(table_, replica, ReplicaWriter::Mode::kCopy);
}

Result<ReplicaStore::Writer> ReplicaStore::Reopen(const Reopening& reopening) {
  const auto [id, stamp] = reopening.block;
  const BlockLock lock(table_, id);
  BOOST_OUTCOME_TRY(table_.CheckNotFrozen(id, reopening.new_stamp));
  BOOST_OUTCOME_TRY(const Replica replica, table_.Require(id, stamp));
  const auto refuse = [&](std::string_view why) {
    return Fail(Errc::kInvalidArgument, "Cannot reopen blk_{}_{} under stamp {}: the replica {}", id, stamp,
                reopening.new_stamp, why);
  };
  if (replica.is_damaged) return refuse("is damaged");
  if (!reopening.is_recovery && !replica.is_finalized()) return refuse("is not finalized");
  if (replica.stamp > (reopening.is_recovery ? reopening.new_stamp : stamp) || reopening.new_stamp < stamp) {
    return refuse(fmt::format("has stamp {}", replica.stamp));
  }
  if (replica.length < reopening.least_length || replica.length > reopening.most_length) {
    return refuse(
        fmt::format("has {} bytes, not {} to {}", replica.length, reopening.least_length, reopening.most_length));
  }
  if (!reopening.is_closing) {
    BOOST_OUTCOME_TRY(replica.folder->RequireRoom(0));
  }
  auto writer = std::make_unique<ReplicaWriter>(table_, replica, ReplicaWriter::Mode::kInPlace);
  BOOST_OUTCOME_TRY(writer->TakeOverLocked(reopening.new_stamp, replica.length));
  return writer;
}

std::optional<Replica> ReplicaStore::Freeze(uint64_t id, uint64_t recovery_stamp) {
  const BlockLock lock(table_, id);
  table_.Freeze(id, recovery_stamp);
  std::optional<Replica> replica = table_.Find(id);
  if (replica && replica->stamp < recovery_stamp) {
    replica->writer = 0;
    table_.Put(*replica);
  }
  return replica;
}

Result<> ReplicaStore::FinalizeFrozen(uint64_t id, uint64_t recovery_stamp, uint64_t length) {
  const BlockLock lock(table_, id);
  BOOST_OUTCOME_TRY(Replica replica, table_.Require(id, 0));
  // An attempt that failed may have got as far as the stamp.
  const bool is_past = replica.stamp > recovery_stamp || (replica.stamp == recovery_stamp && replica.is_finalized());
  if (table_.FreezeStampOf(id) != recovery_stamp || is_past || replica.length < length) {
    return Fail(Errc::kInvalidArgument, "The recovery of blk_{} to stamp {} and {} bytes is out of date", id,
                recovery_stamp, length);
  }
  ReplicaWriter writer(table_, replica, ReplicaWriter::Mode::kInPlace);
  BOOST_OUTCOME_TRY(writer.TakeOverLocked(recovery_stamp, length));
  BOOST_OUTCOME_TRY(writer.FinalizeLocked());
  // The cut may have removed the damage.
  BOOST_OUTCOME_TRY(replica, table_.Require(id, recovery_stamp));
  if (replica.is_damaged && CheckOnDisk(ReplicaReader::Open(replica))) {
    replica.is_damaged = false;
    table_.Put(replica);
    table_.Announce(id);
  }
  return Ok();
}

Result<> ReplicaStore::Delete(BlockVersion block) {
  const BlockLock lock(table_, block.id);
  Result<> removed = Ok();
  if (const std::optional<Replica> replica = table_.Find(block.id); replica && replica->stamp <= block.stamp) {
    // Files that cannot be removed are found, reported and deleted after the next start.
    removed = replica->folder->Remove(*replica);
    table_.Erase(block.id);
  }
  table_.Announce(block.id);
  return removed;
}

Result<bool> ReplicaStore::Verify(uint64_t id) {
  BOOST_OUTCOME_TRY(const Replica before, table_.Require(id, 0));
  if (before.is_damaged) return false;
  const Result<> checked = CheckOnDisk(Read({.id = id}));
  if (checked) return true;
  if (!BlamesReplica(checked.error())) return checked.error();

  // It may have been cut or replaced meanwhile, or its whole folder may have gone. Under the lock there is no doubt.
  before.folder->Probe();
  const BlockLock lock(table_, id);
  BOOST_OUTCOME_TRY(Replica replica, table_.Require(id, 0));
  const Result<> confirmed = CheckOnDisk(ReplicaReader::Open(replica));
  if (confirmed) return true;
  if (!BlamesReplica(confirmed.error())) return confirmed.error();
  server::LogError("blk_{}_{} in {} is damaged: {}", id, replica.stamp, replica.folder->root().native(),
                   confirmed.error().Message());
  replica.is_damaged = true;
  table_.Put(replica);
  table_.Announce(id);
  return false;
}

Result<> ReplicaStore::TidyLog(DataFolder& folder) {
  // Sealing needs space, which compaction may be about to free, and one bad segment must not hold up the others.
  Result<> tidied = folder.log().SealSegments();
  for (const uint32_t segment_id : folder.log().SegmentsWorthCompacting()) {
    if (Result<> compacted = Compact(folder, segment_id); !compacted) tidied = std::move(compacted);
  }
  return tidied;
}

// Copies the live records, syncs, and only then points the replicas at the copies and removes the segment.
Result<> ReplicaStore::Compact(DataFolder& folder, uint32_t segment_id) {
  SmallBlockLog& log = folder.log();
  BOOST_OUTCOME_TRY(const bool was_dead, log.RemoveIfDead(segment_id));
  if (was_dead) return Ok();
  BOOST_OUTCOME_TRY(std::vector<Replica> records, log.RecordsOf(segment_id));
  const auto find_at = [&](Replica record) -> std::optional<Replica> {
    record.folder = &folder;
    const std::optional<Replica> replica = table_.Find(record.id);
    return replica && IsSameBytes(record, *replica) ? replica : std::nullopt;
  };

  std::vector<std::pair<Replica, Replica>> moves;
  Result<> copied = Ok();
  for (const Replica& record : records) {
    const BlockLock lock(table_, record.id);
    std::optional<Replica> copy = find_at(record);
    if (!copy) continue;
    if (Result<> rewritten = log.Rewrite(*copy); rewritten) {
      moves.emplace_back(record, *copy);
    } else {
      copied = std::move(rewritten);
    }
  }
  for (const auto& [record, copy] : moves) {
    const Result<> synced = log.Sync(copy);
    const BlockLock lock(table_, record.id);
    std::optional<Replica> replica = find_at(record);
    if (!synced) copied = synced;
    if (!synced || !replica) {
      log.Delete(copy);
      continue;
    }
    log.Forget(*replica);
    replica->place = copy.place;
    table_.Put(*replica);
  }
  BOOST_OUTCOME_TRY(log.RemoveIfDead(segment_id));
  return copied;
}

}  // namespace sengi::datanode
