#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace sengi::fsshell {

// Standard output and standard error, kept in order. On a terminal, names cannot carry control characters to it.
// For one thread.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { Flush(); }

  void Text(std::string_view text);

  template <class... Args>
  void Line(fmt::format_string<Args...> format, Args&&... args) {
    FormattedLine(format, fmt::make_format_args(args...));
  }

  // A file's contents, as they are and at once.
  Result<> Bytes(std::string_view bytes);

  void ErrorLine(std::string_view line);
  void Flush();
  // Pauses. False, and at once, if the reader of standard output has gone.
  bool WaitWhileRead(int64_t millis);

  // The first failure to write to standard output, after which output is dropped.
  [[nodiscard]] const Result<>& status() const { return status_; }
  [[nodiscard]] bool errors_go_to_terminal() const { return errors_go_to_terminal_; }

 private:
  void FormattedLine(fmt::string_view format, fmt::format_args args);
  void Write(std::string_view bytes);

  std::string pending_;
  Result<> status_ = Ok();
  bool output_goes_to_terminal_;
  bool errors_go_to_terminal_;
};

}  // namespace sengi::fsshell
