#pragma once

#include <optional>

#include "namenode/driver/txn.h"
#include "wire/proto/file_status.pb.h"

// Blocks and DataNodes as the wire protocol describes them.
namespace sengi::namenode {

// What a client needs to reach it.
void DescribeNode(const DataNode& node, wire::DatanodeInfoProto& info);

// The block is `file`'s last. Its token lets the bearer write it.
void DescribePipeline(Txn& txn, const Inode& file, const NodeList& nodes, wire::LocatedBlockProto& located);

struct ByteRange {
  uint64_t offset = 0;
  uint64_t length = UINT64_MAX;
};

// The blocks that the range touches, and where they are. The call is held for one that may yet be reported. Tokens go
// only to a caller whose right to read was checked.
Result<> DescribeBlocks(Txn& txn, const Inode& file, ByteRange range, bool with_tokens, wire::LocatedBlocksProto& out);

}  // namespace sengi::namenode
