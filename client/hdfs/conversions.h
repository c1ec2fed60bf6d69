#pragma once

#include <string>
#include <vector>

#include "client/types.h"
#include "wire/proto/file_status.pb.h"

// From the NameNode's messages to the API's types.
namespace sengi::client {

// Takes the strings out of `proto`.
FileStatus StatusFrom(wire::HdfsFileStatusProto& proto, std::string path);
std::vector<BlockLocation> LocationsFrom(const wire::LocatedBlocksProto& located);

}  // namespace sengi::client
