#include "namenode/services/admin_methods.h"

namespace sengi::namenode {
namespace {

Result<> Balance(Txn& txn, const cluster::BalanceRequest& request, cluster::BalanceResponse& response) {
  if (!(request.threshold_percent() >= 0 && request.threshold_percent() <= 100)) {
    return Fail(Errc::kIllegalArgument, "The threshold must be from 0 to 100 percent");
  }
  txn.state.cluster.balancer.Step(request.threshold_percent() / 100, response);
  return Ok();
}

Result<> ReadBackup(Txn& txn, const cluster::ReadBackupRequest& request, cluster::ReadBackupResponse&) {
  return txn.HandOver(
      [request, &read = txn.state.read_backup](server::RpcReply reply) { read(request, std::move(reply)); });
}

constexpr Method kMethods[] = {
    {.name = "balance", .run = Run<Balance>, .change = "balance", .is_for_superuser = true},
    {.name = "readBackup", .run = Run<ReadBackup>, .is_for_superuser = true},
};

}  // namespace

const Method* FindAdminMethod(std::string_view name) {
  const auto* method = std::ranges::find(kMethods, name, &Method::name);
  return method == std::end(kMethods) ? nullptr : method;
}

}  // namespace sengi::namenode
