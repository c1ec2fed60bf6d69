#pragma once

#include <vector>

#include "base/result.h"
#include "client/types.h"
#include "fsshell/item.h"

namespace sengi::fsshell {

// The whole list: with the entries that HDFS keeps in the mode, and the default entries last.
Result<std::vector<client::AclEntry>> WholeAclOf(const Item& item);

}  // namespace sengi::fsshell
