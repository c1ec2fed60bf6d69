#include "client/hdfs/located_block.h"

namespace sengi::client {

std::string NameOfNode(const DataNode& node) { return fmt::format("{}:{}", node.id().ipaddr(), node.id().xferport()); }

std::string NameOfBlock(const wire::ExtendedBlockProto& block) {
  return fmt::format("{}:blk_{}_{}", block.poolid(), static_cast<int64_t>(block.blockid()), block.generationstamp());
}

void AppendNode(wire::LocatedBlockProto& to, const wire::LocatedBlockProto& from, int index) {
  *to.add_locs() = from.locs(index);
  to.add_storagetypes(index < from.storagetypes_size() ? from.storagetypes(index) : wire::DISK);
  to.add_storageids(index < from.storageids_size() ? from.storageids(index) : "");
}

void KeepNodes(wire::LocatedBlockProto& block, const std::function<bool(const DataNode&)>& is_kept) {
  const wire::LocatedBlockProto before = block;
  block.clear_locs();
  block.clear_storagetypes();
  block.clear_storageids();
  for (int i = 0; i < before.locs_size(); ++i) {
    if (is_kept(before.locs(i))) AppendNode(block, before, i);
  }
}

Result<> RequirePlainBlocks(std::string_view path, bool is_erasure_coded, bool is_encrypted) {
  if (!is_erasure_coded && !is_encrypted) return Ok();
  return Fail(Errc::kUnsupported, "{} is {}, which Sengi's client does not support", path,
              is_encrypted ? "in an encryption zone" : "erasure-coded");
}

}  // namespace sengi::client
