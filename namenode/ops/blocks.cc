#include "namenode/ops/operations.h"
#include "namenode/rules/descriptions.h"
#include "namenode/rules/open_files.h"
#include "wire/proto/writing.pb.h"

namespace sengi::namenode {
namespace {

// Counting from the end, where the last is 1.
const Block* BlockFromEnd(const Inode& file, size_t count) {
  return file.blocks.size() < count ? nullptr : &file.blocks[file.blocks.size() - count];
}

Result<NodeList> ChooseTargets(Txn& txn, const Node& file, const wire::AddBlockRequestProto& request) {
  BlockManager& cluster = txn.state.cluster;
  Placement::Request wish{
      .count = file.inode.replication, .block_bytes = file.inode.block_size, .may_be_smaller = true};
  if (request.flags().empty()) wish.writer_ip = txn.caller_ip;  // Each flag asks not to favour the writer's host.
  wish.excluded = KnownNodes(txn, request.excludenodes());
  for (int i = 0; i < std::min<int>(request.favorednodes_size(), file.inode.replication); ++i) {
    for (const auto& node : cluster.nodes.all()) {
      if (node->AnswersTo(request.favorednodes(i))) wish.favoured.push_back(node.get());
    }
  }
  NodeList targets = cluster.placement.Choose(wish);
  if (!targets.empty()) return targets;
  const auto may_yet_serve = [&](const auto& node) {
    return !node->is_dead && !node->TakesBlocks() && !Contains(wish.excluded, node.get());
  };
  const bool is_worth_waiting =
      cluster.nodes.serving_count() == 0 || std::ranges::any_of(cluster.nodes.all(), may_yet_serve);
  if (is_worth_waiting && txn.CanWait()) return txn.WaitFor(kEveryTopic);
  return Fail(Errc::kIo, "File {} could only be written to 0 of the 1 minReplication nodes. {}", PathOf(file),
              cluster.placement.Explain(wish));
}

Result<> AddBlock(Txn& txn, const wire::AddBlockRequestProto& request, wire::AddBlockResponseProto& response) {
  BOOST_OUTCOME_TRY(const Node* node, LeasedFile(txn, request.fileid(), request.src(), request.clientname()));
  const Inode& before = node->inode;
  const wire::ExtendedBlockProto* previous = request.has_previous() ? &request.previous() : nullptr;
  const Block* open = before.OpenBlock();
  if (open != nullptr && open->length == 0 && IsSameBlock(previous, BlockFromEnd(before, 2))) {
    // A repetition: the first answer was lost.
    DescribePipeline(txn, before, PipelineOf(txn, *before.writer), *response.mutable_block());
    return Ok();
  }
  if (!IsSameBlock(previous, BlockFromEnd(before, 1)) && (previous != nullptr || open != nullptr)) {
    return Fail(Errc::kIo, "Cannot allocate block in {}: the previous block given is not the file's last",
                PathOf(*node));
  }
  if (std::ssize(before.blocks) >= txn.state.settings.max_blocks_per_file) {
    return Fail(Errc::kIo,
                "File has reached the limit on maximum number of blocks (dfs.namenode.fs-limits.max-blocks-per-file): "
                "{} >= {}",
                before.blocks.size(), txn.state.settings.max_blocks_per_file);
  }
  Inode file = before;
  BOOST_OUTCOME_TRY(CloseLastBlock(txn, file, previous));
  BOOST_OUTCOME_TRY(const NodeList targets, ChooseTargets(txn, *node, request));
  file.blocks.push_back({.id = txn.Next(History::Counter::kBlock), .stamp = txn.Next(History::Counter::kStamp)});
  Writer writer = before.writer->BetweenBlocks();
  writer.last_block_is_open = true;
  writer.pipeline = NumbersOf(targets);
  file.SetWriter(std::move(writer));
  DescribePipeline(txn, file, targets, *response.mutable_block());
  txn.Put(std::move(file));
  return Ok();
}

Result<> AbandonBlock(Txn& txn, const wire::AbandonBlockRequestProto& request, wire::AbandonBlockResponseProto&) {
  BOOST_OUTCOME_TRY(const Node* node, LeasedFile(txn, request.fileid(), request.src(), request.holder()));
  const Block* open = node->inode.OpenBlock();
  if (open == nullptr || open->id != request.b().blockid()) return Ok();
  if (node->inode.writer->settled_length > 0) {
    return Fail(Errc::kIo, "Cannot abandon blk_{}: it holds data from before this append", open->id);
  }
  Inode file = node->inode;
  file.blocks.pop_back();
  file.SetWriter(file.writer->BetweenBlocks());
  txn.Put(std::move(file));
  return Ok();
}

Result<> Fsync(Txn& txn, const wire::FsyncRequestProto& request, wire::FsyncResponseProto&) {
  BOOST_OUTCOME_TRY(const Node* node, LeasedFile(txn, request.fileid(), request.src(), request.client()));
  const Block* open = node->inode.OpenBlock();
  if (open == nullptr || std::cmp_less_equal(request.lastblocklength(), open->length)) return Ok();
  if (std::cmp_greater(request.lastblocklength(), BlockMap::kMaxBlockBytes)) {
    return Fail(Errc::kIllegalArgument, "No block has {} bytes", request.lastblocklength());
  }
  Inode file = node->inode;
  file.blocks.back().length = request.lastblocklength();
  txn.Put(std::move(file));
  return Ok();
}

Result<> Complete(Txn& txn, const wire::CompleteRequestProto& request, wire::CompleteResponseProto& response) {
  BOOST_OUTCOME_TRY(const Node* node, FileBeingWritten(txn, request.fileid(), request.src()));
  const wire::ExtendedBlockProto* last = request.has_last() ? &request.last() : nullptr;
  response.set_result(true);
  const bool is_repetition =
      node->inode.IsFile() && !node->inode.writer && IsSameBlock(last, BlockFromEnd(node->inode, 1));
  if (is_repetition) return Ok();
  BOOST_OUTCOME_TRY(RequireLease(txn, *node, request.src(), request.clientname()));
  Inode file = node->inode;
  if (Result<> closed = CloseLastBlock(txn, file, last); !closed) {
    response.set_result(false);
    return closed.error().code == Errc::kNotReplicatedYet ? Ok() : closed;
  }
  file.writer = nullptr;
  file.modified_millis = txn.NowMillis();
  txn.Put(std::move(file));
  return Ok();
}

constexpr Method kMethods[] = {
    {.name = "addBlock", .run = Run<AddBlock>, .change = "add block to "},
    {.name = "abandonBlock", .run = Run<AbandonBlock>, .change = "abandon a block of "},
    {.name = "fsync", .run = Run<Fsync>, .change = "fsync file "},
    {.name = "complete", .run = Run<Complete>, .change = "complete file "},
};

}  // namespace

Methods BlockMethods() { return kMethods; }

}  // namespace sengi::namenode
