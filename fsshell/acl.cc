#include "fsshell/acl.h"

#include <algorithm>

namespace sengi::fsshell {

using client::AclEntry;

Result<std::vector<AclEntry>> WholeAclOf(const Item& item) {
  std::vector<AclEntry> entries;
  if (item.status->has_acl) {
    BOOST_OUTCOME_TRY(client::AclStatus status, item.fs().GetAcl(item.path()));
    entries = std::move(status.entries);
  }
  const auto of_mode = [&](AclEntry::Type type, int shift) {
    return AclEntry{.type = type, .permissions = static_cast<uint8_t>(item.status->mode >> shift & 7)};
  };
  const auto defaults = std::ranges::find_if(entries, &AclEntry::is_default);
  // Beside other access entries, the mode's group bits are the mask.
  const AclEntry::Type middle = defaults == entries.begin() ? AclEntry::Type::kGroup : AclEntry::Type::kMask;
  entries.insert(defaults, {of_mode(middle, 3), of_mode(AclEntry::Type::kOther, 0)});
  entries.insert(entries.begin(), of_mode(AclEntry::Type::kUser, 6));
  return entries;
}

}  // namespace sengi::fsshell
