#pragma once

#include "base/result.h"

namespace sengi {

// A library that is loaded when it is first needed, because each one that a program links slows all of its starts.
// It stays loaded. The first failure is kept, so that a caller can look up several functions and check once.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* file_name);

  // Null after a failure.
  template <class Function>
  Function* Find(const char* name) {
    return reinterpret_cast<Function*>(Address(name));
  }

  [[nodiscard]] const Result<>& status() const { return status_; }

 private:
  void* Address(const char* name);

  void* handle_;
  Result<> status_ = Ok();
};

}  // namespace sengi

// The function of `library` that a header declares as `name`.
#define SENGI_FUNCTION_OF(library, name) (library).Find<decltype(::name)>(#name)
