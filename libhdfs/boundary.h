#pragma once

#include <cstdint>
#include <exception>
#include <new>
#include <source_location>
#include <string_view>
#include <type_traits>

#include "base/result.h"

// Where results and exceptions become C's return values and errno.
namespace sengi::libhdfs {

// Sets errno and this thread's last error. As in Apache's library, standard error gets the message, which errno cannot
// carry.
void Report(const Error& error, std::source_location where);
void ReportOutOfMemory();

// `body` returns a Result. Success without a value is 0; failure is -1, or null for a pointer.
template <class Value = int, class Body>
Value Guard(const Body& body, std::source_location where = std::source_location::current()) noexcept {
  try {
    auto result = body();
    if (!result) {
      Report(result.error(), where);
    } else if constexpr (std::is_void_v<typename decltype(result)::value_type>) {
      return 0;
    } else {
      return static_cast<Value>(result.value());
    }
  } catch (const std::bad_alloc&) {
    ReportOutOfMemory();
  } catch (const std::exception& exception) {
    Report({Errc::kIo, exception.what()}, where);
  }
  if constexpr (std::is_pointer_v<Value>) {
    return nullptr;
  } else {
    return -1;
  }
}

template <class... Pointers>
Result<> RequirePresent(const Pointers*... pointers) {
  if ((... && (pointers != nullptr))) return Ok();
  return Error{Errc::kInvalidArgument, "An argument is NULL"};
}

Result<> RequireNotNegative(int64_t number, std::string_view what);

// For delete[].
char* NewText(std::string_view text);

}  // namespace sengi::libhdfs
