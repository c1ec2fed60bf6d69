#include "datanode/store/replica_writer.h"

#include <fcntl.h>

#include <algorithm>

#include "base/endian.h"
#include "datanode/store/data_folder.h"
#include "datanode/store/replica_reader.h"

namespace sengi::datanode {
namespace {

constexpr size_t kCrcBytes = ChunkChecksums::kCrcBytes;
constexpr uint64_t kWriteBackBytes = uint64_t{2} << 20;

}  // namespace

ReplicaWriter::ReplicaWriter(ReplicaTable& table, const Replica& replica, Mode mode)
    : table_(table), replica_(replica), mode_(mode), number_(table.NewWriterNumber()) {
  replica_.writer = number_;
  Publish();
}

ReplicaWriter::~ReplicaWriter() {
  if (mode_ == Mode::kCopy) std::ignore = replica_.folder->Remove(replica_);
}

template <class Change>
Result<> ReplicaWriter::WithLock(Change change) {
  const ReplicaTable::BlockLock lock(table_, replica_.id);
  BOOST_OUTCOME_TRY(Refresh());
  const DataFolder::Activity activity(*replica_.folder);
  Result<> changed = change();
  Publish();
  if (changed) return changed;
  // Measuring tells the NameNode that the disk is full, and words the error.
  if (changed.error().code == Errc::kDiskFull) {
    BOOST_OUTCOME_TRY(replica_.folder->RequireRoom(0));
  }
  if (changed.error().code == Errc::kIo) replica_.folder->SuspectFailure();
  return changed;
}

// Compaction may have moved the replica.
Result<> ReplicaWriter::Refresh() {
  if (mode_ == Mode::kCopy) return Ok();
  const std::optional<Replica> current = table_.Find(replica_.id);
  if (!current || current->writer != number_) {
    return Fail(Errc::kLeaseExpired, "blk_{} has been closed, recovered or deleted since this write began",
                replica_.id);
  }
  replica_ = *current;
  return Ok();
}

void ReplicaWriter::Publish() {
  if (mode_ == Mode::kInPlace) table_.Put(replica_);
}

Result<> ReplicaWriter::Append(const CheckedBytes& bytes) {
  if (bytes.offset > replica_.length) {
    return Fail(Errc::kInvalidArgument, "A packet starts at {}, but blk_{} ends at {}", bytes.offset, replica_.id,
                replica_.length);
  }
  if (bytes.offset + bytes.data.size() <= replica_.length) return Ok();
  return WithLock([&] { return AppendLocked(bytes); });
}

Result<> ReplicaWriter::AppendLocked(const CheckedBytes& bytes) {
  const std::string_view fresh = bytes.data.substr(replica_.length - bytes.offset);
  const bool is_packable =
      replica_.placement == Placement::kNowhere && fresh.size() <= SmallBlockLog::kLargestBlockBytes;
  if (!is_packable && !file_) {
    BOOST_OUTCOME_TRY(MoveToPlain());
  }
  const uint32_t tail_crc = ComputeCrcs(bytes);
  return is_packable ? replica_.folder->log().Append(replica_, crcs_, fresh) : AppendToPlain(fresh, tail_crc);
}

// Fills crcs_ for the chunks that the new bytes touch, and returns the new partial chunk's. A partial chunk's CRC is
// carried on from the stored one, so it still shows any damage to the stored bytes.
uint32_t ReplicaWriter::ComputeCrcs(const CheckedBytes& bytes) {
  const ChunkChecksums& stored = replica_.checksums;
  std::string_view rest = bytes.data.substr(replica_.length - bytes.offset);
  crcs_.clear();
  if (const size_t filled = replica_.length % stored.chunk_bytes; filled != 0) {
    const std::string_view head = rest.substr(0, stored.chunk_bytes - filled);
    AppendBigEndian(crcs_, Crc(stored.type, head, replica_.tail_crc));
    rest.remove_prefix(head.size());
  }
  const size_t rest_crc_bytes = stored.SizeFor(rest.size());
  if (bytes.checksums == stored && bytes.offset % stored.chunk_bytes == 0) {
    crcs_ += bytes.crcs.substr(bytes.crcs.size() - rest_crc_bytes);
  } else {
    crcs_.resize(crcs_.size() + rest_crc_bytes);
    stored.Compute(rest, &crcs_[crcs_.size() - rest_crc_bytes]);
  }
  const bool ends_on_boundary = (bytes.offset + bytes.data.size()) % stored.chunk_bytes == 0;
  return ends_on_boundary ? 0 : LoadBigEndian<uint32_t>(&crcs_[crcs_.size() - kCrcBytes]);
}

Result<> ReplicaWriter::AppendToPlain(std::string_view data, uint32_t tail_crc) {
  BOOST_OUTCOME_TRY(file_->Write(replica_.length, data, crcs_));
  replica_.length += data.size();
  replica_.tail_crc = tail_crc;
  const uint64_t whole = replica_.length / kWriteBackBytes * kWriteBackBytes;
  if (whole <= written_back_) return Ok();
  file_->StartWriteBack(written_back_, whole - written_back_);
  written_back_ = whole;
  return replica_.folder->RequireRoom(0);
}

// The files keep the record's stamp and are not finalized, so a start prefers the record until they have grown.
Result<> ReplicaWriter::MoveToPlain() {
  BlockFiles& files = replica_.folder->files();
  Replica plain = replica_;
  plain.placement = mode_ == Mode::kCopy ? Placement::kIncoming : Placement::kPlain;
  plain.state = ReplicaState::kWriting;
  BOOST_OUTCOME_TRY(const ReplicaReader record, ReplicaReader::Open(replica_));
  BOOST_OUTCOME_TRY(plain.tail_crc, record.TailCrcAt(plain.length));
  BOOST_OUTCOME_TRY(PlainFile file, files.Create(plain));
  const Result<> copied = [&]() -> Result<> {
    BOOST_OUTCOME_TRY(record.ReadChecked(0, plain.length, std::bind_front(&PlainFile::Write, &file)));
    if (!has_durable_bytes_) return Ok();
    BOOST_OUTCOME_TRY(file.Sync({plain.length, plain.tail_crc}));
    return files.SyncName(plain);
  }();
  std::ignore = replica_.folder->Remove(copied ? replica_ : plain);
  BOOST_OUTCOME_TRY(copied);
  replica_ = plain;
  file_ = std::move(file);
  has_durable_name_ = has_durable_bytes_;
  return Ok();
}

Result<> ReplicaWriter::TakeOverLocked(uint64_t stamp, uint64_t length) {
  const DataFolder::Activity activity(*replica_.folder);
  Result<> taken = [&]() -> Result<> {
    has_durable_bytes_ = true;
    BOOST_OUTCOME_TRY(const ReplicaReader old, ReplicaReader::Open(replica_));
    BOOST_OUTCOME_TRY(const uint32_t tail_crc, old.TailCrcAt(length));
    // After a crash or a failed write, an open replica's files may hold more than its length.
    const bool needs_cut =
        length < replica_.length || (!replica_.is_finalized() && replica_.placement == Placement::kPlain);
    replica_ = old.replica();
    if (replica_.placement == Placement::kPlain) {
      BOOST_OUTCOME_TRY(file_, replica_.folder->files().Open(replica_, O_RDWR));
    } else {
      BOOST_OUTCOME_TRY(MoveToPlain());
    }
    Replica open = replica_;
    open.stamp = stamp;
    open.state = ReplicaState::kWriting;
    BOOST_OUTCOME_TRY(RenamePlain(open));
    if (needs_cut) {
      BOOST_OUTCOME_TRY(FailReplicaIf(file_->Cut({length, tail_crc})));
    }
    replica_.length = written_back_ = length;
    replica_.visible_length = std::min(replica_.visible_length, length);
    replica_.tail_crc = tail_crc;
    return Ok();
  }();
  Publish();
  return taken;
}

Result<> ReplicaWriter::RenamePlain(const Replica& renamed) {
  BOOST_OUTCOME_TRY(const Descriptor directory, replica_.folder->files().OpenDirectoryOf(renamed));
  BOOST_OUTCOME_TRY(replica_.folder->files().Rename(replica_, renamed));
  replica_ = renamed;
  has_durable_name_ = true;
  return FailReplicaIf(replica_.folder->files().SyncNames(directory));
}

// What a failed sync was to write may be lost although it still reads well, and a second sync would succeed.
Result<> ReplicaWriter::FailReplicaIf(Result<> synced) {
  if (synced) return synced;
  replica_.is_damaged = true;
  replica_.writer = mode_ == Mode::kCopy ? number_ : 0;
  Publish();
  table_.Announce(replica_.id);
  return synced;
}

Result<> ReplicaWriter::SyncPlain() { return FailReplicaIf(file_->Sync({replica_.length, replica_.tail_crc})); }

Result<> ReplicaWriter::Sync() {
  return WithLock([&] { return SyncLocked(); });
}

Result<> ReplicaWriter::SyncLocked() {
  if (replica_.placement == Placement::kNowhere) return Ok();
  has_durable_bytes_ = true;
  if (!file_) return replica_.folder->log().Sync(replica_);
  BOOST_OUTCOME_TRY(SyncPlain());
  return has_durable_name_ ? Ok() : RenamePlain(replica_);
}

Result<> ReplicaWriter::Acknowledge(uint64_t length) {
  return WithLock([&] {
    replica_.visible_length = std::clamp(length, replica_.visible_length, replica_.length);
    return Ok();
  });
}

Result<> ReplicaWriter::Finalize() {
  return WithLock([&] { return FinalizeLocked(); });
}

Result<> ReplicaWriter::FinalizeLocked() {
  if (file_) {
    BOOST_OUTCOME_TRY(SyncPlain());
    Replica finalized = replica_;
    finalized.state = ReplicaState::kFinalized;
    BOOST_OUTCOME_TRY(RenamePlain(finalized));
  } else {
    if (replica_.placement == Placement::kNowhere) {
      BOOST_OUTCOME_TRY(replica_.folder->log().Append(replica_, {}, {}));
    }
    BOOST_OUTCOME_TRY(replica_.folder->log().Finalize(replica_));
  }
  replica_.visible_length = replica_.length;
  replica_.writer = 0;
  Publish();
  table_.Announce(replica_.id);
  return Ok();
}

Result<> ReplicaWriter::Install(ReplicaState state) {
  return WithLock([&] { return InstallLocked(state); });
}

Result<> ReplicaWriter::InstallLocked(ReplicaState state) {
  BOOST_OUTCOME_TRY(table_.CheckNotFrozen(replica_.id, replica_.stamp));
  std::optional<Replica> old = table_.Find(replica_.id);
  if (old && !old->is_damaged && std::pair(old->stamp, old->length) > std::pair(replica_.stamp, replica_.length)) {
    return Fail(Errc::kAlreadyExists, "This DataNode has a newer replica of blk_{}", replica_.id);
  }
  if (!file_) {
    BOOST_OUTCOME_TRY(state == ReplicaState::kFinalized ? FinalizeLocked() : SyncLocked());
  } else {
    BOOST_OUTCOME_TRY(SyncPlain());
    // The two would share the name of the data file.
    if (old && old->folder == replica_.folder && old->placement == Placement::kPlain) {
      BOOST_OUTCOME_TRY(old->folder->Remove(*old));
      table_.Erase(old->id);
      table_.Announce(old->id);
      BOOST_OUTCOME_TRY(old->folder->files().SyncName(*old));
      old.reset();
    }
    Replica installed = replica_;
    installed.placement = Placement::kPlain;
    installed.state = state;
    BOOST_OUTCOME_TRY(RenamePlain(installed));
  }
  if (old) std::ignore = old->folder->Remove(*old);
  mode_ = Mode::kInPlace;
  replica_.visible_length = replica_.length;
  replica_.writer = 0;
  Publish();
  table_.Announce(replica_.id);
  return Ok();
}

}  // namespace sengi::datanode
