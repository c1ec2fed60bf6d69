#pragma once

#include "datanode/store/folder_set.h"
#include "wire/rpc_connection.h"

namespace sengi::datanode {

// Fetches a backup into namespace.backup in the first folder that has room. The last one stays until the new one is
// whole and durable.
Result<> FetchNamespaceBackup(wire::RpcConnection& namenode, const FolderSet& folders);

}  // namespace sengi::datanode
