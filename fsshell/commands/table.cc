#include "fsshell/commands/commands.h"

namespace sengi::fsshell {
namespace {

// clang-format off
constexpr Command kCommands[] = {
    {"appendToFile", AppendToFile, {"n", 0}, "[-n] <localsrc> ... <dst>",
     "Adds local files, or standard input for -, to the end of <dst>, which is created if it is missing.\n"
     "-n  starts a new block"},
    {"cat", Cat, {"ignoreCrc", 1}, "[-ignoreCrc] <src> ...",
     "Writes the files to standard output.\n"
     "-ignoreCrc  skips the checksums, to salvage a damaged file"},
    {"checksum", Checksum, {"v R", 1}, "[-v] [-R] <src> ...",
     "Prints each file's checksum, which depends on its block size unless dfs.checksum.combine.mode is COMPOSITE_CRC.\n"
     "-v  adds the block size\n"
     "-R  takes all files below directories; Apache's shell lacks this flag"},
    {"chgrp", Chgrp, {"R", 2}, "[-R] GROUP PATH...",
     "Changes the group.\n"
     "-R  also below directories"},
    {"chmod", Chmod, {"R *", 2}, "[-R] <MODE[,MODE]... | OCTALMODE> PATH...",
     "Changes permissions. A MODE is [ugoa][+-=][rwxXt], as in g+rX. An OCTALMODE is as in 640 or 1777.\n"
     "-R  also below directories"},
    {"chown", Chown, {"R", 2}, "[-R] [OWNER][:[GROUP]] PATH...",
     "Changes the owner, the group or both. Only a superuser may change an owner.\n"
     "-R  also below directories"},
    {"concat", Concat, {"*"}, "<target path> <src path> <src path> ...",
     "Moves the blocks of the sources to the end of the target, copying nothing. All must be in one directory."},
    {"count", Count, {"q h v t= u x e s", 1}, "[-q] [-h] [-v] [-t [<storage type>]] [-u] [-x] [-e] [-s] <path> ...",
     "Counts the directories, files and bytes at and below each path.\n"
     "-q  adds the quotas and what remains of them\n"
     "-u  shows only the quotas\n"
     "-t  with -q or -u, shows the quotas of these storage types, or of all\n"
     "-h  shortens sizes, as in 1.5 M\n"
     "-v  prints a header\n"
     "-x  leaves out what only snapshots hold\n"
     "-s  adds what only snapshots hold\n"
     "-e  adds the erasure-coding policy"},
    {"cp", Cp, {"p+ f d t= q=", 2},
     "[-f] [-p | -p[topax]] [-d] [-t <thread count>] [-q <thread pool queue size>] <src> ... <dst>",
     "Copies files and directories, within a file system or between two. The other flags are those of -put.\n"
     "-p  keeps times (t), owners (o), permissions (p), ACLs (a) or extended attributes (x); alone it means -ptop"},
    {"df", Df, {"h"}, "[-h] [<path> ...]",
     "Shows the size and use of the file system.\n"
     "-h  shortens sizes, as in 1.5 M"},
    {"du", Du, {"s h v x"}, "[-s] [-h] [-v] [-x] <path> ...",
     "Shows the size of each entry of a directory, without and with its replicas.\n"
     "-s  shows one total for each path\n"
     "-h  shortens sizes, as in 1.5 M\n"
     "-v  prints a header\n"
     "-x  leaves out what only snapshots hold"},
    {"expunge", Expunge, {"immediate fs=", 0, 2}, "[-immediate] [-fs <path>]",
     "Deletes the checkpoints in your trash that are older than fs.trash.interval, and makes a new one.\n"
     "-immediate  empties the trash\n"
     "-fs  works on this file system"},
    {"find", Find, {"L H *", 1}, "<path> ... <expression> ...",
     "Prints the paths at and below each <path> for which all of the expression holds.\n"
     "-name GLOB, -iname GLOB  the last component matches; -iname ignores case\n"
     "-print, -print0  prints the path and a newline, or a NUL\n"
     "-a, -and  may stand between two of these\n"
     "-L  before the paths, follows symbolic links"},
    {"get", Get, {"f p crc ignoreCrc t= q=", 1},
     "[-f] [-p] [-crc] [-ignoreCrc] [-t <thread count>] [-q <thread pool queue size>] <src> ... <localdst>",
     "Copies files and directories to the local disk. The other flags are those of -put.\n"
     "-crc  writes a .NAME.crc file beside each file\n"
     "-ignoreCrc  skips the checksums, to salvage a damaged file"},
    {"getfacl", GetFacl, {"R"}, "[-R] <path>",
     "Prints access control lists.\n"
     "-R  also below directories"},
    {"getfattr", GetFattr, {"n=~ e=~ R~ d~ *"}, "[-R] {-n name | -d} [-e en] <path>",
     "Prints extended attributes.\n"
     "-n  the one of this name\n"
     "-d  all of them\n"
     "-e  shows values as text, hex or base64\n"
     "-R  also below directories"},
    {"getmerge", GetMerge, {"nl skip-empty-file", 2}, "[-nl] [-skip-empty-file] <src> <localdst>",
     "Joins files, and the files in directories in the order of their names, into one local file.\n"
     "-nl  adds a newline after each file\n"
     "-skip-empty-file  but not after an empty one"},
    {"head", Head, {"", 1, 1}, "<file>", "Prints the first 1024 bytes."},
    {"ls", Ls, {"C d h q R t S r u e"}, "[-C] [-d] [-h] [-q] [-R] [-t] [-S] [-r] [-u] [-e] [<path> ...]",
     "Lists permissions, replication, owner, group, size, time and path. Without a path it lists your home.\n"
     "-C  only the paths\n"
     "-d  a directory itself\n"
     "-R  all below a directory\n"
     "-h  shortens sizes, as in 1.5 M\n"
     "-q  shows ? for unprintable characters\n"
     "-t  newest first\n"
     "-S  largest first\n"
     "-r  in reverse\n"
     "-u  uses the time of the last access\n"
     "-e  adds the erasure-coding policy"},
    {"mkdir", Mkdir, {"p", 1}, "[-p] <path> ...",
     "Creates directories.\n"
     "-p  also creates missing parents, and accepts a directory that exists"},
    {"moveFromLocal", MoveFromLocal, {"f p l d q=", 1}, "[-f] [-p] [-l] [-d] <localsrc> ... <dst>",
     "Works as -put does, and removes each source once its copy is whole."},
    {"moveToLocal", MoveToLocal, {"*"}, "<src> <localdst>", "Hadoop reserves this name. Use -get, then -rm."},
    {"mv", Mv, {"", 2}, "<src> ... <dst>", "Renames a path, or moves paths into a directory of the same file system."},
    {"put", Put, {"f p l d t= q=", 1},
     "[-f] [-p] [-l] [-d] [-t <thread count>] [-q <thread pool queue size>] <localsrc> ... <dst>",
     "Copies local files and directories, or standard input for -. A file gets its name only when it is whole.\n"
     "-f  replaces files that exist\n"
     "-p  keeps times, owners and permissions\n"
     "-l  writes one replica, which Apache's DataNodes may keep in memory\n"
     "-d  writes a new file under its final name from the start\n"
     "-t  copies this many files at once, instead of 64\n"
     "-q  has no effect: the queue of files is always bounded"},
    {"rm", Rm, {"f r R skipTrash safely", 1}, "[-f] [-r|-R] [-skipTrash] [-safely] <src> ...",
     "Moves files to your trash, or deletes them if the trash is off.\n"
     "-f  a missing path is no error\n"
     "-r, -R  also directories\n"
     "-skipTrash  deletes at once\n"
     "-safely  asks before it deletes more than hadoop.shell.safely.delete.limit.num.files files"},
    {"rmdir", Rmdir, {"-ignore-fail-on-non-empty", 1}, "[--ignore-fail-on-non-empty] <dir> ...",
     "Deletes empty directories."},
    {"setfacl", SetFacl, {"R b k m x -set"}, "[-R] [{-b|-k} {-m|-x <acl_spec>} <path>]|[--set <acl_spec> <path>]",
     "Changes access control lists. An <acl_spec> is entries between commas, as in user:ann:rw-,default:group::r-x.\n"
     "-m  adds or changes entries\n"
     "-x  removes entries, which are given without permissions\n"
     "--set  replaces the list\n"
     "-b  removes all but the entries of the mode\n"
     "-k  removes the default entries\n"
     "-R  also below directories"},
    {"setfattr", SetFattr, {"n=~ v=~ x=~ *"}, "{-n name [-v value] | -x name} <path>",
     "Sets (-n) or removes (-x) an extended attribute. A value is text, 0x and hexadecimal digits, or 0s and base64."},
    {"setrep", SetRep, {"R w", 2}, "[-R] [-w] <rep> <path> ...",
     "Sets the number of replicas of files, and of all files below directories.\n"
     "-w  waits until they have that many\n"
     "-R  has no effect"},
    {"stat", Stat, {"R", 1}, "[format] <path> ...",
     "Prints the format for each path, with %n name, %F type, %b size, %o block size, %r replication, %u owner, "
     "%g group, %a and %A permissions, %y and %Y time of change, %x and %X time of access. %y, which is the default, "
     "and %x are in UTC; %Y and %X are milliseconds since 1970."},
    {"tail", Tail, {"f s=", 1, 1}, "[-f] [-s <sleep interval>] <file>",
     "Prints the last 1024 bytes.\n"
     "-f  goes on as the file grows\n"
     "-s  looks again after this many milliseconds"},
    {"test", Test, {"d e f s w r z", 1, 1}, "-[defswrz] <path>",
     "Exits with 0 if the path exists (-e), is a directory (-d), is a file (-f), holds bytes (-s), holds none (-z), "
     "may be read (-r) or may be written (-w), and with 1 otherwise."},
    {"text", Text, {"ignoreCrc", 1}, "[-ignoreCrc] <src> ...",
     "Works as -cat does, and decodes SequenceFiles, gzip, and files named .bz2, .deflate, .lz4, .snappy or .zst."},
    {"touch", Touch, {"t=~ a m c", 1}, "[-a] [-m] [-t TIMESTAMP (yyyyMMdd:HHmmss) ] [-c] <path> ...",
     "Sets the times of a path to now, and creates an empty file if it is missing.\n"
     "-a  only the time of access\n"
     "-m  only the time of change\n"
     "-t  to this local time\n"
     "-c  creates nothing"},
    {"touchz", Touchz, {"", 1}, "<path> ...", "Creates empty files. A file that holds bytes is an error."},
    {"truncate", Truncate, {"w", 2}, "[-w] <length> <path> ...",
     "Cuts files to a length.\n"
     "-w  waits until the last block has been cut"},
};
// clang-format on

constexpr Alias kAliases[] = {
    {"copyFromLocal", "put"},     {"copyToLocal", "get"},        {"dus", "du", "-s", "du -s"},
    {"lsr", "ls", "-R", "ls -R"}, {"rmr", "rm", "-r", "-rm -r"},
};

}  // namespace

const Tool& FileShellTool() {
  static constexpr Tool kTool{.name = "hadoop fs",
                              .commands = kCommands,
                              .aliases = kAliases,
                              .refused = "createSnapshot deleteSnapshot renameSnapshot",
                              .refusal = "Sengi does not support snapshots",
                              .marks_misuse = true};
  return kTool;
}

}  // namespace sengi::fsshell
