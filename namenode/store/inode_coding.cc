#include "namenode/store/inode_coding.h"

namespace sengi::namenode {
namespace {

// The optional parts that follow. Snapshots, erasure coding and encryption zones can take the next bits.
constexpr uint64_t kHasWriter = 1;
constexpr uint64_t kHasExtras = 2;

void PutWriter(std::string& out, const Writer& writer) {
  PutBytes(out, writer.client);
  PutBytes(out, writer.user.name());
  PutBytes(out, writer.address);
  PutNumbers(out, writer.last_block_is_open, writer.settled_length, writer.truncate_to ? *writer.truncate_to + 1 : 0,
             writer.pipeline.size());
  for (const NodeNumber node : writer.pipeline) PutNumbers(out, node);
}

Writer GetWriter(Decoder& in) {
  Writer writer;
  writer.client = in.Bytes();
  writer.user = Principal(in.Bytes());
  writer.address = in.Bytes();
  in.Numbers(writer.last_block_is_open, writer.settled_length);
  if (const uint64_t cut = in.Number(); cut != 0) writer.truncate_to = cut - 1;
  writer.pipeline.resize(in.Count());
  for (NodeNumber& node : writer.pipeline) in.Numbers(node);
  return writer;
}

void PutExtras(std::string& out, const Extras& extras) {
  PutNumbers(out, extras.name_quota - kNoQuota, extras.space_quota - kNoQuota, extras.acl.size());
  for (const AclEntry& entry : extras.acl) {
    PutNumbers(out, entry.scope, entry.type, entry.rights);
    PutBytes(out, entry.name.name());
  }
  PutNumbers(out, extras.attributes.size());
  for (const ExtendedAttribute& attribute : extras.attributes) {
    PutNumbers(out, attribute.space);
    PutBytes(out, attribute.name);
    PutBytes(out, attribute.value);
  }
  PutBytes(out, extras.link_target);
}

Extras GetExtras(Decoder& in) {
  Extras extras;
  extras.name_quota = in.Number<int64_t>() + kNoQuota;
  extras.space_quota = in.Number<int64_t>() + kNoQuota;
  extras.acl.resize(in.Count());
  for (AclEntry& entry : extras.acl) {
    in.Numbers(entry.scope, entry.type, entry.rights);
    entry.name = Principal(in.Bytes());
  }
  extras.attributes.resize(in.Count());
  for (ExtendedAttribute& attribute : extras.attributes) {
    in.Numbers(attribute.space);
    attribute.name = in.Bytes();
    attribute.value = in.Bytes();
  }
  extras.link_target = in.Bytes();
  return extras;
}

}  // namespace

void PutInode(std::string& out, const Inode& inode) {
  const uint64_t parts = (inode.writer ? kHasWriter : 0) | (inode.stored_extras ? kHasExtras : 0);
  PutNumbers(out, inode.id, inode.kind, parts, inode.mode, inode.storage_policy, inode.modified_millis,
             inode.accessed_millis, inode.replication, inode.block_size, inode.blocks.size());
  for (const Block& block : inode.blocks) PutNumbers(out, block.id, block.stamp, block.length);
  PutBytes(out, inode.owner.name());
  PutBytes(out, inode.group.name());
  if (inode.writer) PutWriter(out, *inode.writer);
  if (inode.stored_extras) PutExtras(out, *inode.stored_extras);
}

void GetInode(Decoder& in, Inode& inode) {
  uint64_t parts = 0;
  in.Numbers(inode.id, inode.kind, parts, inode.mode, inode.storage_policy, inode.modified_millis,
             inode.accessed_millis, inode.replication, inode.block_size);
  in.Require((inode.IsDirectory() || inode.IsFile() || inode.IsSymlink()) && parts <= (kHasWriter | kHasExtras));
  inode.blocks.resize(in.Count());
  for (Block& block : inode.blocks) in.Numbers(block.id, block.stamp, block.length);
  inode.owner = Principal(in.Bytes());
  inode.group = Principal(in.Bytes());
  if ((parts & kHasWriter) != 0) inode.SetWriter(GetWriter(in));
  if ((parts & kHasExtras) != 0) inode.SetExtras(GetExtras(in));
  in.Require(!inode.writer || !inode.writer->last_block_is_open || !inode.blocks.empty());
}

}  // namespace sengi::namenode
