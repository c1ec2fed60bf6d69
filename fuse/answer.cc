#include "fuse/answer.h"

#include <fmt/chrono.h>

#include <cerrno>
#include <cstdio>
#include <ctime>

#include "base/text.h"

namespace sengi::fuse {
namespace {

int NumberFor(const Error& error) {
  switch (error.code) {
    case Errc::kIo:
    case Errc::kSafeMode:
      if (Mentions(error, "no space")) return ENOSPC;
      if (Mentions(error, "directory is not empty")) return ENOTEMPTY;
      if (Mentions(error, "pathname too long")) return ENAMETOOLONG;
      return ErrnoOf(error.code);
    case Errc::kUnresolvedLink:
    case Errc::kNoSuchMethod:  // After ENOSYS the kernel would never ask again, and report success for some calls.
    case Errc::kNoSuchProtocol:
      return ENOTSUP;
    case Errc::kNotReplicatedYet:
    case Errc::kStandby:
    case Errc::kRetriable:
    case Errc::kUnreachable:
    case Errc::kTimedOut:
    case Errc::kBrokenPipe:
    case Errc::kCancelled:
      return EIO;
    default:
      return ErrnoOf(error.code);
  }
}

}  // namespace

Failure::Failure(const Error& error)
    : number(NumberFor(error)),
      detail(error.detail),
      is_outage(error.code == Errc::kUnreachable || error.code == Errc::kTimedOut) {}

bool Mentions(const Error& error, std::string_view words) {
  return AsciiLower(error.detail).find(words) != std::string::npos;
}

void Log(std::string_view line) {
  const std::string text = fmt::format("{:%F %T} {}\n", fmt::localtime(std::time(nullptr)), Printable(line));
  std::fputs(text.c_str(), stderr);
}

}  // namespace sengi::fuse
