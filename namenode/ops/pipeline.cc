#include "namenode/ops/operations.h"
#include "namenode/rules/descriptions.h"
#include "namenode/rules/open_files.h"
#include "wire/proto/writing.pb.h"

namespace sengi::namenode {
namespace {

// These calls name only the block.
Result<const Node*> FileWithOpenBlock(Txn& txn, const wire::ExtendedBlockProto& block, const std::string& client) {
  const std::optional<BlockMap::View> view = txn.state.cluster.blocks.Find(block.blockid());
  if (!view || !view->is_open) {
    txn.SeeEverything();
    return Fail(Errc::kIo, "blk_{} does not exist or is not under construction", block.blockid());
  }
  return LeasedFile(txn, view->row.file_id, "", client);
}

Result<> GetAdditionalDatanode(Txn& txn, const wire::GetAdditionalDatanodeRequestProto& request,
                               wire::GetAdditionalDatanodeResponseProto& response) {
  BOOST_OUTCOME_TRY(const Node* node, FileWithOpenBlock(txn, request.blk(), request.clientname()));
  Placement::Request wish{.count = std::min<size_t>(request.numadditionalnodes(), node->inode.replication),
                          .block_bytes = node->inode.block_size,
                          .may_be_smaller = true,
                          .holders = KnownNodes(txn, request.existings()),
                          .excluded = KnownNodes(txn, request.excludes())};
  // A replica from before an append would be in the way.
  const BlockMap::View view = txn.state.cluster.blocks.Find(request.blk().blockid()).value_or(BlockMap::View());
  for (const BlockMap::Replica& replica : view.replicas) {
    wish.excluded.push_back(txn.state.cluster.nodes.BySlot(replica.slot));
  }
  NodeList nodes = wish.holders;
  for (DataNode* added : txn.state.cluster.placement.Choose(wish)) nodes.push_back(added);
  DescribePipeline(txn, node->inode, nodes, *response.mutable_block());
  *response.mutable_block()->mutable_b() = request.blk();
  return Ok();
}

// It only hands out a stamp. Go asks for one after every block, and drops it.
Result<> UpdateBlockForPipeline(Txn& txn, const wire::UpdateBlockForPipelineRequestProto& request,
                                wire::UpdateBlockForPipelineResponseProto& response) {
  BOOST_OUTCOME_TRY(const Node* node, FileWithOpenBlock(txn, request.block(), request.clientname()));
  DescribePipeline(txn, node->inode, {}, *response.mutable_block());
  wire::ExtendedBlockProto& block = *response.mutable_block()->mutable_b();
  block = request.block();
  block.set_generationstamp(txn.Next(History::Counter::kStamp));
  return Ok();
}

Result<> UpdatePipeline(Txn& txn, const wire::UpdatePipelineRequestProto& request, wire::UpdatePipelineResponseProto&) {
  BOOST_OUTCOME_TRY(const Node* node, FileWithOpenBlock(txn, request.oldblock(), request.clientname()));
  Inode file = node->inode;
  Block& last = file.blocks.back();
  const Block updated{request.newblock().blockid(), request.newblock().generationstamp(),
                      request.newblock().numbytes()};
  if (updated.id != last.id || updated.stamp <= last.stamp || updated.length < last.length ||
      updated.length > BlockMap::kMaxBlockBytes ||
      !txn.state.history.WasGiven(History::Counter::kStamp, updated.stamp)) {
    return Fail(Errc::kIo, "Update blk_{}_{} (len = {}) to an older or unknown state: blk_{}_{} (len = {})", last.id,
                last.stamp, last.length, updated.id, updated.stamp, updated.length);
  }
  const NodeList nodes = KnownNodes(txn, request.newnodes());
  if (nodes.empty()) return Fail(Errc::kIo, "The new pipeline of blk_{} has no DataNode of this cluster", last.id);
  last = updated;
  Writer writer = *file.writer;
  writer.pipeline = NumbersOf(nodes);
  file.SetWriter(std::move(writer));
  txn.Put(std::move(file));
  return Ok();
}

constexpr Method kMethods[] = {
    {.name = "getAdditionalDatanode", .run = Run<GetAdditionalDatanode>, .change = "add a DataNode to "},
    {.name = "updateBlockForPipeline", .run = Run<UpdateBlockForPipeline>, .change = "get a new generation stamp"},
    {.name = "updatePipeline", .run = Run<UpdatePipeline>, .change = "update a pipeline", .is_at_most_once = true},
};

}  // namespace

Methods PipelineMethods() { return kMethods; }

}  // namespace sengi::namenode
