#include "libhdfs/boundary.h"

#include <cerrno>
#include <cstdio>
#include <string>

#include "base/text.h"
#include "libhdfs/hdfs.h"

namespace sengi::libhdfs {
namespace {

thread_local std::string last_error;

// "hdfsOpenFile" of "hdfsFile hdfsOpenFile(hdfsFS, ...)".
std::string_view BareName(std::string_view signature) {
  signature = signature.substr(0, signature.find('('));
  return signature.substr(signature.find_last_of(" *") + 1);
}

}  // namespace

void Report(const Error& error, std::source_location where) {
  last_error = fmt::format("{}: {}", JavaClassOf(error.code), error.Message());
  // Programs ask for missing files all the time.
  if (error.code != Errc::kNotFound) {
    std::fputs(fmt::format("{}: {}\n", BareName(where.function_name()), Printable(error.Message())).c_str(), stderr);
  }
  errno = ErrnoOf(error.code);
}

void ReportOutOfMemory() { errno = ENOMEM; }

Result<> RequireNotNegative(int64_t number, std::string_view what) {
  if (number >= 0) return Ok();
  return Fail(Errc::kInvalidArgument, "The {} is negative: {}", what, number);
}

char* NewText(std::string_view text) {
  char* copy = new char[text.size() + 1]();
  text.copy(copy, text.size());
  return copy;
}

}  // namespace sengi::libhdfs

char* hdfsGetLastExceptionRootCause() {
  using sengi::libhdfs::last_error;
  return last_error.empty() ? nullptr : last_error.data();
}

char* hdfsGetLastExceptionStackTrace() { return hdfsGetLastExceptionRootCause(); }
