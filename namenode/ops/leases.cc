#include "namenode/ops/operations.h"
#include "namenode/rules/open_files.h"
#include "namenode/rules/permissions.h"
#include "wire/proto/admin.pb.h"
#include "wire/proto/writing.pb.h"

namespace sengi::namenode {
namespace {

Result<> RenewLease(Txn& txn, const wire::RenewLeaseRequestProto& request, wire::RenewLeaseResponseProto&) {
  txn.state.cluster.leases.Renew(request.clientname());
  return Ok();
}

// Recovery takes milliseconds, so the call waits for it: after a false, HBase sleeps for four seconds.
Result<> RecoverLease(Txn& txn, const wire::RecoverLeaseRequestProto& request,
                      wire::RecoverLeaseResponseProto& response) {
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.src()));
  BOOST_OUTCOME_TRY(const Node* file, ExistingFile(place));
  const Writer* writer = file->inode.writer.get();
  response.set_result(writer == nullptr);
  if (writer == nullptr) return Ok();
  BOOST_OUTCOME_TRY(Require(txn.caller, file, kWrite));
  if (writer->IsRecovering()) {
    txn.progress.has_begun = true;
    return txn.CanWait() ? txn.WaitFor(file->inode.id) : Ok();
  }
  if (txn.progress.has_begun) {
    response.set_result(true);  // It was closed, and somebody has opened it again since.
    return Ok();
  }
  txn.Put(TakenFromWriter(file->inode, txn.NowMillis()));
  txn.progress.has_begun = true;
  return txn.Yield();
}

Result<> IsFileClosed(Txn& txn, const wire::IsFileClosedRequestProto& request,
                      wire::IsFileClosedResponseProto& response) {
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.src()));
  BOOST_OUTCOME_TRY(const Node* file, ExistingFile(place));
  response.set_result(!file->inode.writer);
  return Ok();
}

Result<> ListOpenFiles(Txn& txn, const wire::ListOpenFilesRequestProto& request,
                       wire::ListOpenFilesResponseProto& response) {
  const auto& open_files = txn.state.cluster.leases.open_files();
  const bool wants_all = request.types().empty() || std::ranges::count(request.types(), wire::ALL_OPEN_FILES) > 0;
  const auto is_leaving = [](const DataNode* node) { return node->service == DataNode::Service::kLeaving; };
  auto id = open_files.upper_bound(std::max<int64_t>(0, request.id()));
  for (; id != open_files.end() && response.entries_size() < txn.state.settings.listing_limit; ++id) {
    BOOST_OUTCOME_TRY(const Node* file, txn.ById(*id));
    if (file == nullptr) continue;
    const Writer& writer = *file->inode.writer;
    std::string path = PathOf(*file);
    if (!path.starts_with(request.path()) || !(wants_all || std::ranges::any_of(PipelineOf(txn, writer), is_leaving))) {
      continue;
    }
    wire::OpenFilesBatchResponseProto& entry = *response.add_entries();
    entry.set_id(static_cast<int64_t>(*id));
    entry.set_path(std::move(path));
    entry.set_clientname(writer.IsRecovering() ? "HDFS_NameNode" : writer.client);
    entry.set_clientmachine(writer.address);
  }
  response.set_hasmore(id != open_files.end());
  *response.mutable_types() = request.types();
  txn.SeeEverything();
  return Ok();
}

constexpr Method kMethods[] = {
    {.name = "renewLease", .run = Run<RenewLease>},
    {.name = "recoverLease", .run = Run<RecoverLease>, .change = "recover the lease of "},
    {.name = "isFileClosed", .run = Run<IsFileClosed>},
    {.name = "listOpenFiles", .run = Run<ListOpenFiles>, .is_for_superuser = true},
};

}  // namespace

Methods LeaseMethods() { return kMethods; }

}  // namespace sengi::namenode
