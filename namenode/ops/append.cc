#include "namenode/ops/operations.h"
#include "namenode/rules/descriptions.h"
#include "namenode/rules/file_status.h"
#include "namenode/rules/open_files.h"
#include "namenode/rules/permissions.h"
#include "wire/proto/writing.pb.h"

namespace sengi::namenode {
namespace {

Result<> Append(Txn& txn, const wire::AppendRequestProto& request, wire::AppendResponseProto& response) {
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.src()));
  const Node* node = place.Target();
  if (node == nullptr) {
    return Fail(Errc::kNotFound, "Failed to append to non-existent file {} for client {}", place.path, txn.caller_ip);
  }
  if (node->directory) {
    return Fail(Errc::kAlreadyExists, "Cannot append to directory {}; already exists as a directory.", place.path);
  }
  BOOST_OUTCOME_TRY(Require(txn.caller, node, kWrite));
  BOOST_OUTCOME_TRY(RequireNoWriter(txn, *node, request.clientname(), "APPEND_FILE"));
  BOOST_OUTCOME_TRY(Writer writer, NewWriter(txn, request.clientname()));

  Inode file = node->inode;
  if (!file.blocks.empty() && (request.flag() & wire::NEW_BLOCK) != 0) {
    DescribePipeline(txn, file, {}, *response.mutable_block());
  } else if (!file.blocks.empty() && file.blocks.back().length < file.block_size) {
    BOOST_OUTCOME_TRY(ReopenLastBlock(txn, *node, file.blocks.back(), writer));
    DescribePipeline(txn, file, PipelineOf(txn, writer), *response.mutable_block());
  }
  file.SetWriter(std::move(writer));
  FileStatus{.inode = file, .replication = ReplicationForWriter(txn, file)}.AddTo(response, response.kStatFieldNumber);
  txn.Put(std::move(file));
  return Ok();
}

constexpr Method kMethods[] = {
    {.name = "append", .run = Run<Append>, .change = "append to file", .is_at_most_once = true},
};

}  // namespace

Methods AppendMethods() { return kMethods; }

}  // namespace sengi::namenode
