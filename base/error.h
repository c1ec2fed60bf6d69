#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sengi {

// Each code has one row in error.cc, which gives its Java class and its errno.
enum class Errc : uint8_t {
  kIo,
  kNotFound,
  kAlreadyExists,
  kAccessDenied,
  kParentNotDirectory,
  kNotDirectory,
  kIsDirectory,
  kNotEmpty,
  kInvalidPath,
  kInvalidArgument,  // Hadoop's own class for a bad argument.
  kIllegalArgument,  // Java's.
  kUnsupported,
  kAlreadyBeingCreated,
  kRecoveryInProgress,
  kLeaseExpired,
  kNotReplicatedYet,
  kSafeMode,
  kNameQuotaExceeded,
  kSpaceQuotaExceeded,
  kNameTooLong,
  kTooManyEntries,
  kAcl,
  kNoSuchAttribute,
  kUnresolvedLink,
  kSnapshot,
  kServiceFailed,
  kStandby,
  kRetriable,
  kNoSuchMethod,
  kNoSuchProtocol,
  kAuthorization,
  kInvalidToken,
  kReplicaNotFound,
  kChecksum,
  kBlockMissing,
  kDiskFull,
  kEndOfFile,
  kUnreachable,
  kTimedOut,
  kBrokenPipe,
  kAddressInUse,
  kCorrupt,
  kCancelled,
};

struct Error {
  Errc code = Errc::kIo;
  std::string detail{};  // Empty on hot paths, so failing allocates nothing.

  // The detail or, without one, the code's usual words, such as "No such file or directory".
  [[nodiscard]] std::string_view Message() const;
};

// Clients compare this name as a string.
std::string_view JavaClassOf(Errc code);
// kIo for a class that has no code.
Errc ErrcOfJavaClass(std::string_view java_class);

int ErrnoOf(Errc code);
// The detail is "<subject>: <strerror>", or just the latter for an empty subject.
Error ErrorFromErrno(int number, std::string_view subject = {});

}  // namespace sengi
