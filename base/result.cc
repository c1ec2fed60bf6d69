#include "base/result.h"

#include <cstdio>
#include <cstdlib>

namespace sengi {

void AbortOnBrokenInvariant(std::string_view invariant, std::source_location where) {
  fmt::print(stderr, "{}:{}: broken invariant: {}\n", where.file_name(), where.line(), invariant);
  std::abort();
}

}  // namespace sengi
