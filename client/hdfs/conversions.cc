#include "client/hdfs/conversions.h"

#include "client/hdfs/located_block.h"

namespace sengi::client {
namespace {

constexpr uint32_t kModeBits = 01777;
// Hadoop 2 has no field for flags and puts them above the mode.
constexpr uint32_t kOldAclBit = 1 << 12;

BlockLocation LocationFrom(const wire::LocatedBlockProto& block) {
  BlockLocation location{.offset = block.offset(),
                         .length = block.b().numbytes(),
                         .name = NameOfBlock(block.b()),
                         .is_corrupt = block.corrupt()};
  for (const DataNode& node : block.locs()) {
    location.hosts.push_back(node.id().hostname());
    location.addresses.push_back(NameOfNode(node));
    location.racks.push_back(node.location());
  }
  return location;
}

}  // namespace

FileStatus StatusFrom(wire::HdfsFileStatusProto& proto, std::string path) {
  using Proto = wire::HdfsFileStatusProto;
  return {.path = std::move(path),
          .type = static_cast<FileType>(proto.filetype()),
          .length = proto.length(),
          .mode = static_cast<uint16_t>(proto.permission().perm() & kModeBits),
          .owner = std::move(*proto.mutable_owner()),
          .group = std::move(*proto.mutable_group()),
          .modification_time = static_cast<int64_t>(proto.modification_time()),
          .access_time = static_cast<int64_t>(proto.access_time()),
          .replication = static_cast<uint16_t>(proto.block_replication()),
          .block_size = proto.blocksize(),
          .file_id = proto.fileid(),
          .children = proto.childrennum(),
          .storage_policy = static_cast<uint8_t>(proto.storagepolicy()),
          .has_acl = (proto.flags() & Proto::HAS_ACL) != 0 || (proto.permission().perm() & kOldAclBit) != 0,
          .is_encrypted = (proto.flags() & Proto::HAS_CRYPT) != 0 || proto.has_fileencryptioninfo(),
          .is_erasure_coded = (proto.flags() & Proto::HAS_EC) != 0 || proto.has_ecpolicy(),
          .symlink_target = proto.symlink(),
          .blocks = LocationsFrom(proto.locations()),
          .is_open = proto.locations().underconstruction()};
}

std::vector<BlockLocation> LocationsFrom(const wire::LocatedBlocksProto& located) {
  std::vector<BlockLocation> locations;
  for (const wire::LocatedBlockProto& block : located.blocks()) {
    locations.push_back(LocationFrom(block));
    locations.back().is_being_written =
        !located.islastblockcomplete() && block.b().blockid() == located.lastblock().b().blockid();
  }
  return locations;
}

}  // namespace sengi::client
