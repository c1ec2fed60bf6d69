#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "wire/proto/block.pb.h"

namespace sengi::client {

using DataNode = wire::DatanodeInfoProto;

// "ip:port", as DataNodes name each other in a pipeline.
std::string NameOfNode(const DataNode& node);

// "pool:blk_id_stamp".
std::string NameOfBlock(const wire::ExtendedBlockProto& block);

// Copies one of `from`'s locations, with its storage, to the end of `to`'s.
void AppendNode(wire::LocatedBlockProto& to, const wire::LocatedBlockProto& from, int index);
void KeepNodes(wire::LocatedBlockProto& block, const std::function<bool(const DataNode&)>& is_kept);

// Taking the blocks of an erasure-coded or encrypted file for its bytes would give wrong data, so such files are
// refused.
Result<> RequirePlainBlocks(std::string_view path, bool is_erasure_coded, bool is_encrypted);

}  // namespace sengi::client
