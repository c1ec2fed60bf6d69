#include "base/open_file_limit.h"

#include <sys/resource.h>

namespace sengi {

void RaiseOpenFileLimit() {
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
}

}  // namespace sengi
