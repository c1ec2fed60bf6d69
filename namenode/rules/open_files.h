#pragma once

#include <string>

#include "namenode/rules/paths.h"
#include "wire/proto/block.pb.h"

// What the calls that write a file have in common.
namespace sengi::namenode {

// A writer names its file by id, as it may have been renamed. With no id the path counts.
Result<const Node*> FileBeingWritten(Txn& txn, InodeId id, std::string_view path);
// Any id can be tried, so the errors repeat the caller's `path` and reveal neither the real one nor the holder.
Result<> RequireLease(const Txn& txn, const Node& file, std::string_view path, const std::string& client);
Result<const Node*> LeasedFile(Txn& txn, InodeId id, std::string_view path, const std::string& client);

// For `operation` to go on, nobody may be writing the file. A writer whose lease has lapsed loses it, and the call is
// held while the file is recovered.
Result<> RequireNoWriter(Txn& txn, const Node& file, const std::string& client, std::string_view operation);
Result<Writer> NewWriter(const Txn& txn, const std::string& client);

// Whether the client, which may name no block, means this one, which may be null.
bool IsSameBlock(const wire::ExtendedBlockProto* named, const Block* block);

// Closes the open block, if any, at the length that the client gives. That needs a DataNode to have reported it so, for
// which the call is held; then the error is kNotReplicatedYet.
Result<> CloseLastBlock(Txn& txn, Inode& file, const wire::ExtendedBlockProto* named);
// Opens the last block again, on the DataNodes that have it.
Result<> ReopenLastBlock(Txn& txn, const Node& file, const Block& last, Writer& writer);

NodeList PipelineOf(const Txn& txn, const Writer& writer);
NodeNumbers NumbersOf(const NodeList& nodes);

// The DataNodes of this cluster among those that a client lists, each once.
template <class Listed>
NodeList KnownNodes(const Txn& txn, const google::protobuf::RepeatedPtrField<Listed>& listed) {
  NodeList nodes;
  for (const Listed& item : listed) {
    DataNode* node = nullptr;
    if constexpr (std::is_same_v<Listed, wire::DatanodeIDProto>) {
      node = txn.state.cluster.nodes.ByUuid(item.datanodeuuid());
    } else {
      node = txn.state.cluster.nodes.ByUuid(item.id().datanodeuuid());
    }
    if (node != nullptr && !Contains(nodes, node)) nodes.push_back(node);
  }
  return nodes;
}

Result<> CheckReplication(const Txn& txn, std::string_view path, uint32_t replication);
// The replication to tell a writer. At three or more, Java and Rust give up a write when a pipeline is short and no
// DataNode is left to add. Told two, they go on, and repair makes up the difference.
uint32_t ReplicationForWriter(const Txn& txn, const Inode& file);

}  // namespace sengi::namenode
