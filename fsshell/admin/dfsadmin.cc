// The table of `hdfs dfsadmin`, and its short commands.

#include "base/text.h"
#include "fsshell/admin/admin_commands.h"
#include "fsshell/expand.h"
#include "fsshell/polling.h"
#include "fsshell/quota.h"

namespace sengi::fsshell {
namespace {

using client::Admin;
using client::SafeModeAction;

Result<> SafeMode(Shell& shell, Arguments& arguments) {
  const std::string word = AsciiLower(arguments.operands[0]);
  constexpr std::pair<std::string_view, SafeModeAction> kActions[] = {{"get", SafeModeAction::kGet},
                                                                      {"wait", SafeModeAction::kGet},
                                                                      {"enter", SafeModeAction::kEnter},
                                                                      {"leave", SafeModeAction::kLeave},
                                                                      {"forceexit", SafeModeAction::kForceExit}};
  const auto* action = std::ranges::find(kActions, word, [](const auto& row) { return row.first; });
  if (action == std::end(kActions)) return shell.Misuse(fmt::format("Unknown action {}", arguments.operands[0]));
  BOOST_OUTCOME_TRY(Admin* const admin, AdminOf(shell));
  bool is_on = false;
  BOOST_OUTCOME_TRY(PollUntil([&]() -> Result<bool> {
    BOOST_OUTCOME_TRY(is_on, admin->SafeMode(action->second));
    return !is_on || word != "wait";
  }));
  shell.console().Line("Safe mode is {}", is_on ? "ON" : "OFF");
  return Ok();
}

Result<> RefreshNodes(Shell& shell, Arguments& /*arguments*/) {
  BOOST_OUTCOME_TRY(Admin* const admin, AdminOf(shell));
  BOOST_OUTCOME_TRY(admin->RefreshNodes());
  shell.console().Line("Refresh nodes successful");
  return Ok();
}

Result<> SaveNamespace(Shell& shell, Arguments& /*arguments*/) {
  BOOST_OUTCOME_TRY(Admin* const admin, AdminOf(shell));
  BOOST_OUTCOME_TRY(admin->SaveNamespace());
  shell.console().Line("Save namespace successful");
  return Ok();
}

Result<> ListOpenFiles(Shell& shell, Arguments& arguments) {
  BOOST_OUTCOME_TRY(Admin* const admin, AdminOf(shell));
  BOOST_OUTCOME_TRY(const auto files, admin->OpenFiles(arguments.Value("path").value_or("/")));
  shell.console().Line("{:20}\t{:20}\t{}", "Client Host", "Client Name", "Open File Path");
  for (const client::OpenFileEntry& file : files) {
    shell.console().Line("{:20}\t{:20}\t{:>20}", file.client_machine, file.client_name, file.path);
  }
  return Ok();
}

Result<> ApplyQuotas(Shell& shell, const Arguments& arguments, int64_t names, int64_t space) {
  std::optional<client::StorageType> type;
  if (const auto name = arguments.Value("storageType")) {
    BOOST_OUTCOME_TRY(type, StorageTypeNamed(shell, *name));
  }
  if ((names <= 0 && names != client::kNoQuota) || (space < 0 && space != client::kNoQuota)) {
    return shell.Misuse(fmt::format("Invalid values for quota : {} and {}", names, space));
  }
  for (const Item& item : Expand(shell, arguments.operands)) {
    shell.Check(item.fs().SetQuota(item.path(), names, space, type));
  }
  return Ok();
}

Result<int64_t> TakeQuota(Shell& shell, Arguments& arguments) {
  const std::string text = arguments.TakeFirst();
  if (const auto quota = ParseSize(Trim(text))) return *quota;
  return shell.Misuse(fmt::format("\"{}\" is not a valid value for a quota.", text));
}

Result<> SetQuota(Shell& shell, Arguments& arguments) {
  BOOST_OUTCOME_TRY(const int64_t names, TakeQuota(shell, arguments));
  return ApplyQuotas(shell, arguments, names, client::kKeepQuota);
}

Result<> SetSpaceQuota(Shell& shell, Arguments& arguments) {
  BOOST_OUTCOME_TRY(const int64_t space, TakeQuota(shell, arguments));
  return ApplyQuotas(shell, arguments, client::kKeepQuota, space);
}

Result<> ClearQuota(Shell& shell, Arguments& arguments) {
  return ApplyQuotas(shell, arguments, client::kNoQuota, client::kKeepQuota);
}

Result<> ClearSpaceQuota(Shell& shell, Arguments& arguments) {
  return ApplyQuotas(shell, arguments, client::kKeepQuota, client::kNoQuota);
}

// clang-format off
constexpr Command kCommands[] = {
    {"clrQuota", ClearQuota, {"", 1}, "<dirname>...<dirname>", "Removes the limit on the number of names."},
    {"clrSpaceQuota", ClearSpaceQuota, {"storageType=~", 1}, "[-storageType <storagetype>] <dirname>...<dirname>",
     "Removes the limit on bytes."},
    {"fetchImage", FetchImage, {"", 1, 1}, "<local directory>",
     "Saves a consistent backup of the namespace while the cluster serves. `hdfs namenode -restore FILE` takes it."},
    {"listOpenFiles", ListOpenFiles, {"path=~", 0, 0}, "[-path <path>]", "Lists the files that are being written."},
    {"printTopology", PrintTopology, {"", 0, 0}, "", "Lists the racks and their DataNodes."},
    {"refreshNodes", RefreshNodes, {"", 0, 0}, "",
     "Has the NameNode read dfs.hosts and dfs.hosts.exclude again, and decommission the DataNodes in the latter."},
    {"report", Report, {"live dead decommissioning enteringmaintenance inmaintenance slownodes", 0, 0},
     "[-live] [-dead] [-decommissioning] [-enteringmaintenance] [-inmaintenance] [-slownodes]",
     "Shows the cluster's space, the health of its blocks, and its DataNodes. The flags choose among the DataNodes."},
    {"safemode", SafeMode, {"", 1, 1}, "<enter | leave | get | wait | forceExit>",
     "In safe mode the cluster takes no changes. `wait` returns once it is off."},
    {"saveNamespace", SaveNamespace, {"", 0, 0}, "", "Has the NameNode fold its journal into its store."},
    {"setQuota", SetQuota, {"", 2}, "<quota> <dirname>...<dirname>",
     "Limits the number of names at and below each directory."},
    {"setSpaceQuota", SetSpaceQuota, {"storageType=~", 2}, "<quota> [-storageType <storagetype>] <dirname>...<dirname>",
     "Limits the bytes below each directory, replicas included. The quota may have a suffix, as in 50g."},
};
// clang-format on

}  // namespace

Result<Admin*> AdminOf(Shell& shell) {
  BOOST_OUTCOME_TRY(const auto file_system, shell.context().DefaultFileSystem());
  return file_system->Administer();
}

Result<> CallSengi(Admin& admin, std::string_view method, const google::protobuf::MessageLite& request,
                   google::protobuf::MessageLite& response) {
  Result<> called = admin.CallSengi(method, request, response);
  if (called || called.error().code != Errc::kNoSuchProtocol) return called;
  return Error{Errc::kUnsupported, "This needs Sengi's NameNode. For an Apache cluster, use Apache's own tool"};
}

const Tool& DfsAdminTool() {
  static constexpr Tool kTool{
      .name = "hdfs dfsadmin",
      .commands = kCommands,
      .refused =
          "allowSnapshot disallowSnapshot provisionSnapshotTrash rollEdits restoreFailedStorage finalizeUpgrade "
          "rollingUpgrade upgrade refreshServiceAcl refreshUserToGroupsMappings refreshCallQueue refresh reconfig "
          "refreshSuperUserGroupsConfiguration refreshNamenodes getVolumeReport deleteBlockPool metasave "
          "setBalancerBandwidth getBalancerBandwidth shutdownDatanode evictWriters getDatanodeInfo "
          "triggerBlockReport",
      .refusal = "Sengi does not support this command of Apache Hadoop"};
  return kTool;
}

}  // namespace sengi::fsshell
