#pragma once

#include <string>

#include "namenode/store/coding.h"
#include "namenode/store/inode.h"

namespace sengi::namenode {

// One step of a change to the tree. Applying the same steps to the same tree always has the same result.
struct Change {
  // The first number of a journal record. RecordKind goes on from here.
  enum class Kind : uint8_t {
    kPut = 1,  // Makes the inode, or replaces the one with its id. Another parent or name moves it.
    kRemove = 2,
    kRemoveKeepingBlocks = 3,  // They have gone to another file.
  };

  Kind kind = Kind::kPut;
  int64_t time_millis = 0;  // For a directory that gains or loses an entry.
  Inode inode;              // A removal needs only the id.
};

void PutChange(std::string& out, const Change& change);
// After its kind.
Change GetChange(Decoder& in, Change::Kind kind);

}  // namespace sengi::namenode
