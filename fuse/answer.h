#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/result.h"

namespace sengi::fuse {

// An errno for the kernel, and the words for the log.
struct Failure {
  Failure() = default;
  explicit Failure(int number, std::string detail = {}) : number(number), detail(std::move(detail)) {}
  // Implicit, so that BOOST_OUTCOME_TRY passes the client's errors up.
  Failure(const Error& error);

  int number = 0;
  std::string detail;
  bool is_outage = false;  // The cluster did not answer, so tidying up now would wait as long again.
};

template <class T = void>
using Answer = outcome::basic_result<T, Failure, outcome::policy::terminate>;

inline Answer<> Done() { return outcome::success(); }

template <class T>
Answer<T> AnswerOf(Result<T> result) {
  if (!result) return Failure(result.error());
  if constexpr (std::is_void_v<T>) {
    return Done();
  } else {
    return std::move(result).value();
  }
}

// HDFS has no exception class for several cases that POSIX tells apart.
bool Mentions(const Error& error, std::string_view words);

// One line on standard error, which is the log file once the mount runs in the background.
void Log(std::string_view line);

}  // namespace sengi::fuse
