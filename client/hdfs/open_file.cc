#include "client/hdfs/open_file.h"

#include "client/hdfs/backoff.h"
#include "wire/proto/writing.pb.h"

namespace sengi::client {
namespace {

Result<OpenFileHandle::Located> WithStorages(OpenFileHandle::Located& block) {
  if (block.locs().empty()) return Fail(Errc::kIo, "The NameNode gave no DataNode for {}", NameOfBlock(block.b()));
  if (block.storageids_size() != block.locs_size() || block.storagetypes_size() != block.locs_size()) {
    KeepNodes(block, [](const DataNode&) { return true; });
  }
  return std::move(block);
}

}  // namespace

Result<OpenFileHandle::Located> OpenFileHandle::AddBlock(const std::optional<Block>& previous,
                                                         const std::vector<DataNode>& excluded) const {
  wire::AddBlockRequestProto request;
  wire::AddBlockResponseProto response;
  request.set_src(path);
  request.set_fileid(id);
  request.set_clientname(session->client_name);
  if (previous) *request.mutable_previous() = *previous;
  request.mutable_excludenodes()->Add(excluded.begin(), excluded.end());
  BOOST_OUTCOME_TRY(session->namenode.Call("addBlock", request, response));
  return WithStorages(*response.mutable_block());
}

Result<> OpenFileHandle::AbandonBlock(const Block& block) const {
  wire::AbandonBlockRequestProto request;
  wire::AbandonBlockResponseProto response;
  request.set_src(path);
  request.set_fileid(id);
  request.set_holder(session->client_name);
  *request.mutable_b() = block;
  return session->namenode.Call("abandonBlock", request, response);
}

Result<OpenFileHandle::Located> OpenFileHandle::AddDataNode(const Located& block,
                                                            const std::vector<DataNode>& excluded) const {
  wire::GetAdditionalDatanodeRequestProto request;
  wire::GetAdditionalDatanodeResponseProto response;
  request.set_src(path);
  request.set_fileid(id);
  request.set_clientname(session->client_name);
  *request.mutable_blk() = block.b();
  *request.mutable_existings() = block.locs();
  *request.mutable_existingstorageuuids() = block.storageids();
  request.mutable_excludes()->Add(excluded.begin(), excluded.end());
  request.set_numadditionalnodes(1);
  BOOST_OUTCOME_TRY(session->namenode.Call("getAdditionalDatanode", request, response));
  return WithStorages(*response.mutable_block());
}

Result<OpenFileHandle::Located> OpenFileHandle::NewStamp(const Block& block) const {
  wire::UpdateBlockForPipelineRequestProto request;
  wire::UpdateBlockForPipelineResponseProto response;
  request.set_clientname(session->client_name);
  *request.mutable_block() = block;
  BOOST_OUTCOME_TRY(session->namenode.Call("updateBlockForPipeline", request, response));
  return std::move(*response.mutable_block());
}

Result<> OpenFileHandle::UpdatePipeline(const Block& old_block, const Located& new_block) const {
  wire::UpdatePipelineRequestProto request;
  wire::UpdatePipelineResponseProto response;
  request.set_clientname(session->client_name);
  *request.mutable_oldblock() = old_block;
  *request.mutable_newblock() = new_block.b();
  for (const DataNode& node : new_block.locs()) *request.add_newnodes() = node.id();
  *request.mutable_storageids() = new_block.storageids();
  return session->namenode.Call("updatePipeline", request, response);
}

Result<> OpenFileHandle::Fsync(std::optional<uint64_t> last_block_length) const {
  wire::FsyncRequestProto request;
  wire::FsyncResponseProto response;
  request.set_src(path);
  request.set_fileid(id);
  request.set_client(session->client_name);
  if (last_block_length) request.set_lastblocklength(static_cast<int64_t>(*last_block_length));
  return session->namenode.Call("fsync", request, response);
}

// Apache says no until a DataNode has reported the last block, which is usually within a millisecond.
Result<> OpenFileHandle::Complete(const std::optional<Block>& last) const {
  wire::CompleteRequestProto request;
  wire::CompleteResponseProto response;
  request.set_src(path);
  request.set_fileid(id);
  request.set_clientname(session->client_name);
  if (last) *request.mutable_last() = *last;
  Backoff backoff(session->settings.retry_timeout);
  do {
    BOOST_OUTCOME_TRY(session->namenode.Call("complete", request, response));
    if (response.result()) return Ok();
  } while (backoff.Wait());
  return Fail(Errc::kIo, "Unable to close file {} because no DataNode has reported its last block", path);
}

}  // namespace sengi::client
