#include "base/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

namespace sengi {
namespace {

struct ErrorKind {
  Errc code;
  int number;
  std::string_view java_class;
  std::string_view words;
};

// In the order of Errc. Where codes share a class or an errno, the first row wins the reverse look-up.
constexpr auto kKinds = std::to_array<ErrorKind>({
    {Errc::kIo, EIO, "java.io.IOException", "Input/output error"},
    {Errc::kNotFound, ENOENT, "java.io.FileNotFoundException", "No such file or directory"},
    {Errc::kAlreadyExists, EEXIST, "org.apache.hadoop.fs.FileAlreadyExistsException", "File exists"},
    {Errc::kAccessDenied, EACCES, "org.apache.hadoop.security.AccessControlException", "Permission denied"},
    {Errc::kParentNotDirectory, ENOTDIR, "org.apache.hadoop.fs.ParentNotDirectoryException", "Is not a directory"},
    {Errc::kNotDirectory, ENOTDIR, "org.apache.hadoop.fs.PathIsNotDirectoryException", "Is not a directory"},
    {Errc::kIsDirectory, EISDIR, "org.apache.hadoop.fs.PathIsDirectoryException", "Is a directory"},
    {Errc::kNotEmpty, ENOTEMPTY, "org.apache.hadoop.fs.PathIsNotEmptyDirectoryException", "Directory is not empty"},
    {Errc::kInvalidPath, EINVAL, "org.apache.hadoop.fs.InvalidPathException", "Invalid path name"},
    {Errc::kInvalidArgument, EINVAL, "org.apache.hadoop.HadoopIllegalArgumentException", "Invalid argument"},
    {Errc::kIllegalArgument, EINVAL, "java.lang.IllegalArgumentException", "Invalid argument"},
    {Errc::kUnsupported, ENOTSUP, "java.lang.UnsupportedOperationException", "Operation not supported"},
    {Errc::kAlreadyBeingCreated, EBUSY, "org.apache.hadoop.hdfs.protocol.AlreadyBeingCreatedException",
     "The file is open for writing"},
    {Errc::kRecoveryInProgress, EBUSY, "org.apache.hadoop.hdfs.protocol.RecoveryInProgressException",
     "The file is being recovered"},
    {Errc::kLeaseExpired, ESTALE, "org.apache.hadoop.hdfs.server.namenode.LeaseExpiredException",
     "The file is no longer open for this writer"},
    {Errc::kNotReplicatedYet, EAGAIN, "org.apache.hadoop.hdfs.server.namenode.NotReplicatedYetException",
     "Not replicated yet"},
    {Errc::kSafeMode, EROFS, "org.apache.hadoop.hdfs.server.namenode.SafeModeException", "Name node is in safe mode"},
    {Errc::kNameQuotaExceeded, EDQUOT, "org.apache.hadoop.hdfs.protocol.NSQuotaExceededException",
     "The name quota is exceeded"},
    {Errc::kSpaceQuotaExceeded, EDQUOT, "org.apache.hadoop.hdfs.protocol.DSQuotaExceededException",
     "The space quota is exceeded"},
    {Errc::kNameTooLong, ENAMETOOLONG, "org.apache.hadoop.hdfs.protocol.FSLimitException$PathComponentTooLongException",
     "File name too long"},
    {Errc::kTooManyEntries, EMLINK,
     "org.apache.hadoop.hdfs.protocol.FSLimitException$MaxDirectoryItemsExceededException",
     "The directory has too many entries"},
    {Errc::kAcl, EINVAL, "org.apache.hadoop.hdfs.protocol.AclException", "Invalid ACL"},
    {Errc::kNoSuchAttribute, ENODATA, "org.apache.hadoop.hdfs.protocol.XAttrNotFoundException",
     "At least one of the attributes provided was not found."},
    {Errc::kUnresolvedLink, ELOOP, "org.apache.hadoop.hdfs.protocol.UnresolvedPathException",
     "The path holds a symbolic link"},
    {Errc::kSnapshot, ENOTSUP, "org.apache.hadoop.hdfs.protocol.SnapshotException", "Snapshots are not available"},
    {Errc::kServiceFailed, EIO, "org.apache.hadoop.ha.ServiceFailedException", "The service failed"},
    {Errc::kStandby, EAGAIN, "org.apache.hadoop.ipc.StandbyException", "The NameNode is on standby"},
    {Errc::kRetriable, EAGAIN, "org.apache.hadoop.ipc.RetriableException", "Try again"},
    {Errc::kNoSuchMethod, ENOSYS, "org.apache.hadoop.ipc.RpcNoSuchMethodException", "Unknown method"},
    {Errc::kNoSuchProtocol, ENOSYS, "org.apache.hadoop.ipc.RpcNoSuchProtocolException", "Unknown protocol"},
    {Errc::kAuthorization, EACCES, "org.apache.hadoop.security.authorize.AuthorizationException", "Not authorised"},
    {Errc::kInvalidToken, EACCES, "org.apache.hadoop.security.token.SecretManager$InvalidToken", "Invalid token"},
    {Errc::kReplicaNotFound, EIO, "org.apache.hadoop.hdfs.server.datanode.ReplicaNotFoundException",
     "Replica not found"},
    {Errc::kChecksum, EIO, "org.apache.hadoop.fs.ChecksumException", "Checksum error"},
    {Errc::kBlockMissing, EIO, "org.apache.hadoop.hdfs.BlockMissingException", "Could not obtain block"},
    {Errc::kDiskFull, ENOSPC, "java.io.IOException", "No space left on device"},
    {Errc::kEndOfFile, EIO, "java.io.EOFException", "Unexpected end of file"},
    {Errc::kUnreachable, ECONNREFUSED, "java.net.ConnectException", "Connection refused"},
    {Errc::kTimedOut, ETIMEDOUT, "java.net.SocketTimeoutException", "Timed out"},
    {Errc::kBrokenPipe, EPIPE, "java.io.IOException", "Broken pipe"},
    {Errc::kAddressInUse, EADDRINUSE, "java.net.BindException", "Address already in use"},
    {Errc::kCorrupt, EIO, "java.io.IOException", "The data is damaged"},
    {Errc::kCancelled, ECANCELED, "java.io.InterruptedIOException", "Cancelled"},
});

constexpr bool InOrderOfErrc() {
  for (size_t i = 0; i < kKinds.size(); ++i) {
    if (static_cast<size_t>(kKinds[i].code) != i) return false;
  }
  return kKinds.back().code == Errc::kCancelled;
}
static_assert(InOrderOfErrc());

const ErrorKind& KindOf(Errc code) { return kKinds[static_cast<size_t>(code)]; }

// Several rows give these numbers to callers, but coming from the kernel they mean less than those rows say.
Errc ErrcOfErrno(int number) {
  switch (number) {
    case EPERM:
      return Errc::kAccessDenied;
    case EDQUOT:
      return Errc::kDiskFull;
    case EINVAL:
      return Errc::kInvalidArgument;
    case EAGAIN:
    case EBUSY:
    case ELOOP:
    case EMLINK:
    case ENOSYS:
    case EROFS:
    case ESTALE:
      return Errc::kIo;
    default:
      const auto* kind = std::ranges::find(kKinds, number, &ErrorKind::number);
      return kind == kKinds.end() ? Errc::kIo : kind->code;
  }
}

}  // namespace

std::string_view Error::Message() const { return detail.empty() ? KindOf(code).words : detail; }

std::string_view JavaClassOf(Errc code) { return KindOf(code).java_class; }

Errc ErrcOfJavaClass(std::string_view java_class) {
  const auto* kind = std::ranges::find(kKinds, java_class, &ErrorKind::java_class);
  return kind == kKinds.end() ? Errc::kIo : kind->code;
}

int ErrnoOf(Errc code) { return KindOf(code).number; }

Error ErrorFromErrno(int number, std::string_view subject) {
  std::string words = std::generic_category().message(number);
  return {ErrcOfErrno(number), subject.empty() ? std::move(words) : fmt::format("{}: {}", subject, words)};
}

}  // namespace sengi
