#pragma once

#include "namenode/namenode.h"
#include "server/status.h"

namespace sengi::namenode {

// For the loop's thread. Its cost grows only with the number of DataNodes.
server::Status StatusOf(NameNode& namenode);

}  // namespace sengi::namenode
