#include "namenode/driver/method.h"

namespace sengi::namenode {

Result<> RequireSuperuser(const Caller& caller, std::string_view operation) {
  if (caller.is_superuser) return Ok();
  return Fail(Errc::kAccessDenied, "Access denied for user {}. Superuser privilege is required for operation {}",
              caller.user.name(), operation);
}

Result<> Method::Admit(const Txn& txn, std::string_view path) const {
  if (is_for_superuser) {
    BOOST_OUTCOME_TRY(RequireSuperuser(txn.caller, name));
  }
  if (change.empty() || !txn.state.safe_mode.IsOn()) return Ok();
  return Fail(Errc::kSafeMode, "Cannot {}{}. {}", change, path, txn.state.safe_mode.Explain());
}

}  // namespace sengi::namenode
