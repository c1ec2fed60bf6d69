#pragma once

#include <span>
#include <string_view>

#include "namenode/driver/method.h"

// ClientProtocol. Each file of this folder holds one operation, or a few that belong together, and their rows.
namespace sengi::namenode {

// Null for a name that the protocol does not have.
const Method* FindClientMethod(std::string_view name);

using Methods = std::span<const Method>;
Methods AclMethods();
Methods AppendMethods();
Methods AttributeMethods();
Methods BlockMethods();
Methods ClusterMethods();
Methods ConcatMethods();
Methods CreateMethods();
Methods DeleteMethods();
Methods ExtendedAttributeMethods();
Methods FeatureMethods();
Methods LeaseMethods();
Methods MkdirsMethods();
Methods PipelineMethods();
Methods QuotaMethods();
Methods ReadMethods();
Methods RenameMethods();
Methods StatusMethods();
Methods StoragePolicyMethods();
Methods SymlinkMethods();
Methods TruncateMethods();

// The id of a policy that Sengi can keep to. Others are refused.
Result<uint8_t> StoragePolicyId(std::string_view name);

}  // namespace sengi::namenode
