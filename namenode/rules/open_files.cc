#include "namenode/rules/open_files.h"

namespace sengi::namenode {
namespace {

using Kind = BlockMap::Replica::Kind;

constexpr size_t kMaxClientNameBytes = 1024;

}  // namespace

Result<const Node*> FileBeingWritten(Txn& txn, InodeId id, std::string_view path) {
  const Node* file = nullptr;
  if (id == kNoInode) {
    BOOST_OUTCOME_TRY(const Place place, Resolve(txn, path));
    file = place.Target();
  } else {
    BOOST_OUTCOME_TRY(file, txn.ById(id));
  }
  if (file == nullptr) return Fail(Errc::kNotFound, "File does not exist: {} (inode {})", path, id);
  return file;
}

Result<> RequireLease(const Txn& txn, const Node& file, std::string_view path, const std::string& client) {
  const Writer* writer = file.inode.writer.get();
  if (writer == nullptr)
    return Fail(Errc::kLeaseExpired, "File is not open for writing: {} (inode {})", path, file.inode.id);
  if (writer->IsRecovering() || writer->client != client ||
      (writer->user != txn.caller.user && !txn.caller.is_superuser)) {
    return Fail(Errc::kLeaseExpired, "Client (={}) is not the lease owner of {} (inode {})", client, path,
                file.inode.id);
  }
  return Ok();
}

Result<const Node*> LeasedFile(Txn& txn, InodeId id, std::string_view path, const std::string& client) {
  BOOST_OUTCOME_TRY(const Node* file, FileBeingWritten(txn, id, path));
  BOOST_OUTCOME_TRY(RequireLease(txn, *file, path, client));
  return file;
}

Result<> RequireNoWriter(Txn& txn, const Node& file, const std::string& client, std::string_view operation) {
  const Writer* writer = file.inode.writer.get();
  if (writer == nullptr) return Ok();
  const auto refusal = [&](Errc code, std::string_view reason) {
    return Fail(code, "Failed to {} {} for {} on {} because {}.", operation, PathOf(file), client, txn.caller_ip,
                reason);
  };
  if (writer->IsRecovering()) {
    if (txn.CanWait()) return txn.WaitFor(file.inode.id);
    return refusal(Errc::kRecoveryInProgress, "lease recovery is in progress. Try again later");
  }
  if (writer->client == client) {
    return refusal(Errc::kAlreadyBeingCreated, client + " is already the current lease holder");
  }
  if (!txn.state.cluster.leases.IsOlderThan(writer->client, txn.state.settings.lease_soft_limit)) {
    return refusal(Errc::kAlreadyBeingCreated,
                   fmt::format("this file lease is currently owned by another client on {}", writer->address));
  }
  txn.Put(TakenFromWriter(file.inode, txn.NowMillis()));
  return txn.Yield();
}

Result<Writer> NewWriter(const Txn& txn, const std::string& client) {
  if (client.empty() || client.size() > kMaxClientNameBytes) {
    return Fail(Errc::kIllegalArgument, "A client's name must have 1 to {} bytes", kMaxClientNameBytes);
  }
  return Writer{.client = client, .user = txn.caller.user, .address = std::string(txn.caller_ip)};
}

bool IsSameBlock(const wire::ExtendedBlockProto* named, const Block* block) {
  if (named == nullptr || block == nullptr) return named == nullptr && block == nullptr;
  return named->blockid() == block->id && named->generationstamp() == block->stamp;
}

Result<> CloseLastBlock(Txn& txn, Inode& file, const wire::ExtendedBlockProto* named) {
  if (file.OpenBlock() == nullptr) return Ok();
  Block& last = file.blocks.back();
  if (named != nullptr) {
    if (!IsSameBlock(named, &last) || named->numbytes() < file.writer->settled_length ||
        named->numbytes() > BlockMap::kMaxBlockBytes) {
      return Fail(Errc::kIo, "Cannot commit blk_{}_{} at {} bytes: the last block is blk_{}_{}, with at least {}",
                  named->blockid(), named->generationstamp(), named->numbytes(), last.id, last.stamp,
                  file.writer->settled_length);
    }
    last.length = named->numbytes();
  }
  if (txn.state.cluster.blocks.CountFinalized(last) == 0) {
    if (txn.CanWait()) return txn.WaitFor(last.id);
    return Fail(Errc::kNotReplicatedYet, "Not replicated yet: no DataNode has reported blk_{}_{}", last.id, last.stamp);
  }
  file.SetWriter(file.writer->BetweenBlocks());
  return Ok();
}

Result<> ReopenLastBlock(Txn& txn, const Node& file, const Block& last, Writer& writer) {
  const BlockManager& cluster = txn.state.cluster;
  NodeList holders;
  bool awaits_report = false;
  if (const std::optional<BlockMap::View> view = cluster.blocks.Find(last.id)) {
    for (const BlockMap::Replica& replica : view->replicas) {
      DataNode* node = cluster.nodes.BySlot(replica.slot);
      if (!node->IsReachable()) continue;
      if (replica.kind == Kind::kGood) holders.push_back(node);
      awaits_report |= replica.kind != Kind::kGood && txn.state.uptime.Now() < replica.awaited_until;
    }
  }
  if ((holders.empty() || awaits_report) && txn.CanWait()) return txn.WaitFor(last.id);
  if (holders.empty()) {
    return Fail(Errc::kIo, "No DataNode that is up has the last block of {}, blk_{}", PathOf(file), last.id);
  }
  txn.state.cluster.placement.SortForReader(holders, txn.caller_ip);
  writer.last_block_is_open = true;
  writer.pipeline = NumbersOf(holders);
  writer.settled_length = last.length;
  return Ok();
}

NodeList PipelineOf(const Txn& txn, const Writer& writer) {
  NodeList nodes;
  for (const NodeNumber number : writer.pipeline) nodes.push_back(txn.state.cluster.nodes.ByNumber(number));
  return nodes;
}

NodeNumbers NumbersOf(const NodeList& nodes) {
  NodeNumbers numbers;
  for (const DataNode* node : nodes) numbers.push_back(node->number);
  return numbers;
}

Result<> CheckReplication(const Txn& txn, std::string_view path, uint32_t replication) {
  if (replication >= 1 && replication <= txn.state.settings.max_replication) return Ok();
  return Fail(Errc::kIo, "Requested replication factor of {} {} of {} for {}", static_cast<int32_t>(replication),
              replication < 1 ? "is less than the required minimum" : "exceeds maximum",
              replication < 1 ? 1 : txn.state.settings.max_replication, path);
}

uint32_t ReplicationForWriter(const Txn& txn, const Inode& file) {
  constexpr uint32_t kNeverReplaced = 2;
  constexpr ptrdiff_t kSparesWanted = 2;
  if (file.replication <= kNeverReplaced) return file.replication;
  const auto usable = std::ranges::count_if(txn.state.cluster.nodes.all(), [](const auto& node) {
    return node->TakesBlocks() && node->load.remaining_bytes() > 0;
  });
  return usable >= file.replication + kSparesWanted ? file.replication : kNeverReplaced;
}

}  // namespace sengi::namenode
