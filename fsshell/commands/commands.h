#pragma once

#include "fsshell/command.h"

// The commands of `hadoop fs`. table.cc gives each its name, flags and help.
namespace sengi::fsshell {

CommandFunction Ls;
CommandFunction Find;
CommandFunction Stat, Test, Checksum;
CommandFunction Du, Df, Count;
CommandFunction Cat, Text, Head, Tail;
CommandFunction Mkdir, Touch, Touchz;
CommandFunction Rm, Rmdir, Expunge;
CommandFunction Put, MoveFromLocal, Get, MoveToLocal, Cp, Mv;
CommandFunction GetMerge, AppendToFile;
CommandFunction Truncate, Concat, SetRep;
CommandFunction Chmod, Chown, Chgrp;
CommandFunction GetFacl, SetFacl;
CommandFunction GetFattr, SetFattr;

}  // namespace sengi::fsshell
