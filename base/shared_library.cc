#include "base/shared_library.h"

#include <dlfcn.h>

namespace sengi {

SharedLibrary::SharedLibrary(const char* file_name) : handle_(dlopen(file_name, RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) status_ = Fail(Errc::kUnsupported, "A library is not installed: {}", dlerror());
}

void* SharedLibrary::Address(const char* name) {
  if (!status_) return nullptr;
  void* address = dlsym(handle_, name);
  if (address == nullptr) status_ = Fail(Errc::kUnsupported, "A library is too old: {}", dlerror());
  return address;
}

}  // namespace sengi
