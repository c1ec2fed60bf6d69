#include "client/hdfs/hdfs_admin.h"

#include "client/hdfs/session.h"
#include "wire/proto/admin.pb.h"

namespace sengi::client {
namespace {

constexpr std::string_view kSengiAdminProtocol = "sengi.AdminProtocol";

std::vector<DataNodeReport> ReportsFrom(const google::protobuf::RepeatedPtrField<DataNode>& nodes) {
  std::vector<DataNodeReport> reports;
  for (const DataNode& node : nodes) {
    reports.push_back({.uuid = node.id().datanodeuuid(),
                       .ip = node.id().ipaddr(),
                       .host = node.id().hostname(),
                       .transfer_port = static_cast<uint16_t>(node.id().xferport()),
                       .ipc_port = static_cast<uint16_t>(node.id().ipcport()),
                       .http_port = static_cast<uint16_t>(node.id().infoport()),
                       .rack = node.location(),
                       .admin_state = static_cast<AdminState>(node.adminstate()),
                       .capacity = node.capacity(),
                       .dfs_used = node.dfsused(),
                       .non_dfs_used = node.nondfsused(),
                       .remaining = node.remaining(),
                       .block_pool_used = node.blockpoolused(),
                       .cache_capacity = node.cachecapacity(),
                       .cache_used = node.cacheused(),
                       .transfers = node.xceivercount(),
                       .blocks = node.numblocks(),
                       .last_contact_time = static_cast<int64_t>(node.lastupdate()),
                       .last_block_report_time = static_cast<int64_t>(node.lastblockreporttime())});
  }
  return reports;
}

// The two kinds of block have these fields under the same names.
template <class Proto>
BlockHealth HealthFrom(const Proto& proto) {
  return {.low_redundancy = proto.low_redundancy(),
          .corrupt = proto.corrupt_blocks(),
          .missing = proto.missing_blocks(),
          .highest_priority_low_redundancy = proto.highest_prio_low_redundancy_blocks(),
          .in_future = proto.blocks_in_future(),
          .pending_deletion = proto.pending_deletion_blocks()};
}

class HdfsAdmin final : public Admin {
 public:
  HdfsAdmin(std::shared_ptr<Session> session, const std::vector<HostPort>& namenodes)
      : session_(std::move(session)),
        namenode_(session_->namenode),
        sengi_link_(namenodes, kSengiAdminProtocol, session_->user, session_->settings) {}

  Result<std::vector<DataNodeReport>> DataNodes(DataNodeFilter filter) override {
    wire::GetDatanodeReportRequestProto request;
    wire::GetDatanodeReportResponseProto response;
    request.set_type(static_cast<wire::DatanodeReportTypeProto>(filter));
    BOOST_OUTCOME_TRY(namenode_.Call("getDatanodeReport", request, response));
    return ReportsFrom(response.di());
  }

  Result<std::vector<DataNodeReport>> SlowDataNodes() override {
    wire::GetSlowDatanodeReportResponseProto response;
    BOOST_OUTCOME_TRY(namenode_.Call("getSlowDatanodeReport", wire::GetSlowDatanodeReportRequestProto(), response));
    return ReportsFrom(response.datanodeinfoproto());
  }

  Result<BlockHealth> ReplicatedBlockHealth() override {
    wire::GetFsReplicatedBlockStatsResponseProto response;
    BOOST_OUTCOME_TRY(
        namenode_.Call("getFsReplicatedBlockStats", wire::GetFsReplicatedBlockStatsRequestProto(), response));
    BlockHealth health = HealthFrom(response);
    health.missing_with_one_replica = response.missing_repl_one_blocks();
    return health;
  }

  Result<BlockHealth> ErasureCodedBlockHealth() override {
    wire::GetFsECBlockGroupStatsResponseProto response;
    BOOST_OUTCOME_TRY(namenode_.Call("getFsECBlockGroupStats", wire::GetFsECBlockGroupStatsRequestProto(), response));
    return HealthFrom(response);
  }

  Result<bool> SafeMode(SafeModeAction action) override {
    wire::SetSafeModeRequestProto request;
    wire::SetSafeModeResponseProto response;
    request.set_action(static_cast<wire::SafeModeActionProto>(action));
    // Otherwise a standby would answer for itself.
    request.set_checked(true);
    BOOST_OUTCOME_TRY(namenode_.Call("setSafeMode", request, response));
    return response.result();
  }

  Result<> RefreshNodes() override {
    wire::RefreshNodesResponseProto response;
    return namenode_.Call("refreshNodes", wire::RefreshNodesRequestProto(), response);
  }

  Result<> SaveNamespace() override {
    wire::SaveNamespaceResponseProto response;
    return namenode_.Call("saveNamespace", wire::SaveNamespaceRequestProto(), response);
  }

  Result<std::vector<std::string>> CorruptFiles(std::string_view path) override {
    wire::ListCorruptFileBlocksRequestProto request;
    wire::ListCorruptFileBlocksResponseProto response;
    request.set_path(std::string(path));
    std::vector<std::string> files;
    while (true) {
      BOOST_OUTCOME_TRY(namenode_.Call("listCorruptFileBlocks", request, response));
      const wire::CorruptFileBlocksProto& page = response.corrupt();
      if (page.files().empty() || (request.has_cookie() && page.cookie() == request.cookie())) return files;
      files.insert(files.end(), page.files().begin(), page.files().end());
      request.set_cookie(page.cookie());
    }
  }

  Result<std::vector<OpenFileEntry>> OpenFiles(std::string_view path) override {
    wire::ListOpenFilesRequestProto request;
    wire::ListOpenFilesResponseProto response;
    request.set_path(std::string(path));
    request.add_types(wire::ALL_OPEN_FILES);
    std::vector<OpenFileEntry> files;
    do {
      request.set_id(files.empty() ? 0 : static_cast<int64_t>(files.back().file_id));
      BOOST_OUTCOME_TRY(namenode_.Call("listOpenFiles", request, response));
      for (const wire::OpenFilesBatchResponseProto& entry : response.entries()) {
        files.push_back({static_cast<uint64_t>(entry.id()), entry.path(), entry.clientname(), entry.clientmachine()});
      }
    } while (response.hasmore() && !response.entries().empty());
    return files;
  }

  Result<> CallSengi(std::string_view method, const wire::Message& request, wire::Message& response) override {
    return sengi_link_.Call(method, request, response);
  }

 private:
  const std::shared_ptr<Session> session_;
  NameNodeLink& namenode_;
  NameNodeLink sengi_link_;
};

}  // namespace

std::unique_ptr<Admin> MakeHdfsAdmin(std::shared_ptr<Session> session, const std::vector<HostPort>& namenodes) {
  return std::make_unique<HdfsAdmin>(std::move(session), namenodes);
}

}  // namespace sengi::client
