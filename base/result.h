#pragma once

#include <fmt/format.h>

#include <boost/outcome/basic_result.hpp>
#include <boost/outcome/policy/terminate.hpp>
#include <boost/outcome/try.hpp>
#include <source_location>
#include <string_view>

#include "base/error.h"

namespace sengi {

// Whatever a user, a peer or a disk can cause is a Result. Pass it up with BOOST_OUTCOME_TRY.
namespace outcome = boost::outcome_v2;
template <class T = void>
using Result = outcome::basic_result<T, Error, outcome::policy::terminate>;

inline Result<> Ok() { return outcome::success(); }

template <class... Args>
Error Fail(Errc code, fmt::format_string<Args...> format, Args&&... args) {
  return {code, fmt::format(format, std::forward<Args>(args)...)};
}

[[noreturn]] void AbortOnBrokenInvariant(std::string_view invariant, std::source_location where);

// Aborts, in every build. For faults in Sengi only: bad input gets an Error.
inline void Invariant(bool holds, std::string_view invariant,
                      std::source_location where = std::source_location::current()) {
  if (!holds) [[unlikely]] {
    AbortOnBrokenInvariant(invariant, where);
  }
}

}  // namespace sengi
