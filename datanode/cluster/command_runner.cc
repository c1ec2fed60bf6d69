#include "datanode/cluster/command_runner.h"

#include <thread>

#include "datanode/cluster/namespace_backup.h"
#include "datanode/transfer/ops.h"
#include "server/log.h"
#include "wire/proto/cluster.pb.h"

namespace sengi::datanode {
namespace {

constexpr size_t kRecoveryThreads = 8;
constexpr size_t kCopyThreads = 8;
constexpr int kFinalizeAttempts = 25;
constexpr std::chrono::milliseconds kFinalizePause{200};

void LogFailure(std::string_view action, uint64_t block_id, const Result<>& result) {
  if (!result) server::LogWarning("Cannot {} blk_{}: {}", action, block_id, result.error().Message());
}

}  // namespace

CommandRunner::CommandRunner(const NodeParts& parts)
    : parts_(parts), recoveries_(kRecoveryThreads), deletions_(1), copies_(kCopyThreads), backups_(1) {}

void CommandRunner::Start(const cluster::AwaitCommandsResponse& commands,
                          const std::shared_ptr<wire::RpcConnection>& session) {
  const auto submit = [&session](WorkerPool& pool, server::Callback command) {
    pool.Submit([session, command = std::move(command)]() mutable {
      if (!session->IsBroken()) command();
    });
  };
  for (const cluster::FreezeReplica& freeze : commands.freezes()) {
    submit(recoveries_, [this, id = freeze.block_id(), stamp = freeze.recovery_stamp()] {
      parts_.reports.AddFrozen({id, stamp, parts_.store.Freeze(id, stamp)});
    });
  }
  for (const cluster::FinalizeReplica& finalize : commands.finalizes()) {
    submit(recoveries_, [this, finalize, session] { Finalize(finalize, *session); });
  }
  for (const cluster::DeleteReplica& command : commands.deletes()) {
    submit(deletions_, [this, command] { Delete(command); });
  }
  for (const cluster::CopyReplica& command : commands.copies()) submit(copies_, [this, command] { Copy(command); });
  for (const uint64_t id : commands.verify_block_ids()) parts_.verify_soon(id);
  if (commands.store_backup()) submit(backups_, [this, session] { StoreBackup(*session); });
}

// The NameNode hears only of success, and is slow to ask again, so a passing lack of descriptors is waited out here.
void CommandRunner::Finalize(const cluster::FinalizeReplica& command, wire::RpcConnection& session) {
  for (int attempt = 1;; ++attempt) {
    const Result<> finalized =
        parts_.store.FinalizeFrozen(command.block_id(), command.recovery_stamp(), command.length());
    if (finalized) return;
    if (finalized.error().code != Errc::kIo || attempt == kFinalizeAttempts || session.IsBroken()) {
      LogFailure("recover", command.block_id(), finalized);
      return parts_.transfers.on_failure(command.block_id(), finalized.error());
    }
    std::this_thread::sleep_for(kFinalizePause);
  }
}

void CommandRunner::Delete(const cluster::DeleteReplica& command) {
  const BlockVersion block{command.block_id(), command.generation_stamp()};
  if (!command.quarantine()) return LogFailure("delete", block.id, parts_.store.Delete(block));
  parts_.quarantine.Hold(block);
  parts_.reports.AddChanged(block.id);
}

void CommandRunner::Copy(const cluster::CopyReplica& command) {
  const Result<> copied = [&]() -> Result<> {
    BOOST_OUTCOME_TRY(const ReplicaReader reader, parts_.store.Read({command.block_id(), command.generation_stamp()}));
    if (!reader.replica().is_finalized() || reader.replica().is_damaged) {
      return Error{Errc::kReplicaNotFound, "The replica is open or damaged"};
    }
    const cluster::Peer& target = command.target();
    return SendCopy(parts_.transfers, reader, {target.ip_address(), static_cast<uint16_t>(target.transfer_port())});
  }();
  if (copied) return;
  LogFailure("copy", command.block_id(), copied);
  parts_.transfers.on_failure(command.block_id(), copied.error());
  parts_.reports.AddChanged(command.block_id());
  parts_.reports.AddFailedCopy(command.block_id());
}

void CommandRunner::StoreBackup(wire::RpcConnection& session) {
  if (const Result<> stored = FetchNamespaceBackup(session, parts_.store.folders()); !stored) {
    server::LogWarning("Cannot store a backup of the namespace: {}", stored.error().Message());
  }
}

}  // namespace sengi::datanode
