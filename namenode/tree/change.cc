#include "namenode/tree/change.h"

#include "namenode/store/inode_coding.h"

namespace sengi::namenode {

void PutChange(std::string& out, const Change& change) {
  if (change.kind != Change::Kind::kPut) {
    PutNumbers(out, change.kind, change.time_millis, change.inode.id);
    return;
  }
  PutNumbers(out, change.kind, change.time_millis, change.inode.parent_id);
  PutBytes(out, change.inode.name);
  PutInode(out, change.inode);
}

Change GetChange(Decoder& in, Change::Kind kind) {
  Change change{.kind = kind, .time_millis = in.Number<int64_t>()};
  if (kind != Change::Kind::kPut) {
    change.inode.id = in.Number();
    return change;
  }
  change.inode.parent_id = in.Number();
  change.inode.name = in.Bytes();
  GetInode(in, change.inode);
  return change;
}

}  // namespace sengi::namenode
