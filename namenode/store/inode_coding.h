#pragma once

#include <string>

#include "namenode/store/coding.h"
#include "namenode/store/inode.h"

namespace sengi::namenode {

// Everything but the parent and the name, which are the key of the inode's row.
void PutInode(std::string& out, const Inode& inode);
void GetInode(Decoder& in, Inode& inode);

}  // namespace sengi::namenode
