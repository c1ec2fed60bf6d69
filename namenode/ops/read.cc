#include "namenode/ops/operations.h"
#include "namenode/rules/descriptions.h"
#include "namenode/rules/open_files.h"
#include "namenode/rules/permissions.h"
#include "wire/proto/namespace.pb.h"
#include "wire/proto/writing.pb.h"

namespace sengi::namenode {
namespace {

constexpr int kMostVerificationsQueued = 1000;

Result<> GetBlockLocations(Txn& txn, const wire::GetBlockLocationsRequestProto& request,
                           wire::GetBlockLocationsResponseProto& response) {
  if (static_cast<int64_t>(request.offset()) < 0 || static_cast<int64_t>(request.length()) < 0) {
    return Fail(Errc::kIllegalArgument, "Negative offset or length is not supported. File: {}", request.src());
  }
  BOOST_OUTCOME_TRY(const Place place, Resolve(txn, request.src()));
  BOOST_OUTCOME_TRY(const Node* file, ExistingFile(place));
  BOOST_OUTCOME_TRY(Require(txn.caller, file, kRead));
  const Writer* writer = file->inode.writer.get();
  if (writer != nullptr && writer->truncate_to && txn.CanWait()) return txn.WaitFor(file->inode.id);
  BOOST_OUTCOME_TRY(
      DescribeBlocks(txn, file->inode, {request.offset(), request.length()}, true, *response.mutable_locations()));

  const int64_t precision_millis = txn.state.settings.access_time_precision.count();
  if (precision_millis > 0 && file->inode.accessed_millis < txn.NowMillis() - precision_millis &&
      !txn.state.safe_mode.IsOn()) {
    Inode accessed = file->inode;
    accessed.accessed_millis = txn.NowMillis();
    txn.Put(std::move(accessed));
  }
  return Ok();
}

// A reader's word condemns nothing: the fault may be in its memory or its network. The DataNode checks for itself.
Result<> ReportBadBlocks(Txn& txn, const wire::ReportBadBlocksRequestProto& request,
                         wire::ReportBadBlocksResponseProto&) {
  DataNodes& nodes = txn.state.cluster.nodes;
  for (const wire::LocatedBlockProto& block : request.blocks()) {
    for (DataNode* node : KnownNodes(txn, block.locs())) {
      if (node->commands.verify_block_ids_size() < kMostVerificationsQueued) {
        nodes.Command(*node).commands.add_verify_block_ids(block.b().blockid());
      }
    }
  }
  return Ok();
}

Result<> GetServerDefaults(Txn& txn, const wire::GetServerDefaultsRequestProto&,
                           wire::GetServerDefaultsResponseProto& response) {
  const Settings& settings = txn.state.settings;
  wire::FsServerDefaultsProto& defaults = *response.mutable_serverdefaults();
  defaults.set_blocksize(settings.block_size);
  defaults.set_bytesperchecksum(settings.checksums.chunk_bytes);
  defaults.set_checksumtype(static_cast<wire::ChecksumTypeProto>(settings.checksums.type));
  defaults.set_writepacketsize(settings.packet_bytes);
  defaults.set_replication(settings.replication);
  defaults.set_filebuffersize(settings.file_buffer_bytes);
  defaults.set_encryptdatatransfer(false);
  defaults.set_trashinterval(std::chrono::ceil<std::chrono::minutes>(settings.trash_life).count());
  defaults.set_policyid(StoragePolicyId("HOT").value());
  return Ok();
}

constexpr Method kMethods[] = {
    {.name = "getBlockLocations", .run = Run<GetBlockLocations>},
    {.name = "reportBadBlocks", .run = Run<ReportBadBlocks>},
    {.name = "getServerDefaults", .run = Run<GetServerDefaults>},
};

}  // namespace

Methods ReadMethods() { return kMethods; }

}  // namespace sengi::namenode
