#include "fsshell/console.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <tuple>

#include "base/file.h"
#include "fsshell/unicode.h"

namespace sengi::fsshell {
namespace {

constexpr size_t kBufferBytes = size_t{64} << 10;
constexpr std::string_view kLayoutCharacters = "\t\n";

}  // namespace

Console::Console()
    : output_goes_to_terminal_(isatty(STDOUT_FILENO) != 0), errors_go_to_terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::Text(std::string_view text) {
  if (output_goes_to_terminal_) {
    Write(HideUnprintable(text, kLayoutCharacters));
    return;
  }
  pending_ += text;
  if (pending_.size() >= kBufferBytes) Flush();
}

void Console::FormattedLine(fmt::string_view format, fmt::format_args args) {
  fmt::memory_buffer line;
  fmt::vformat_to(fmt::appender(line), format, args);
  line.push_back('\n');
  Text({line.data(), line.size()});
}

Result<> Console::Bytes(std::string_view bytes) {
  Flush();
  Write(bytes);
  return status_;
}

void Console::ErrorLine(std::string_view line) {
  Flush();
  // On a terminal a progress bar may occupy the line.
  const std::string shown =
      errors_go_to_terminal_ ? "\r\x1b[K" + HideUnprintable(line, kLayoutCharacters) : std::string(line);
  std::ignore = WriteFully(STDERR_FILENO, shown + '\n');
}

void Console::Flush() {
  Write(pending_);
  pending_.clear();
}

bool Console::WaitWhileRead(int64_t millis) {
  Flush();
  pollfd output{.fd = STDOUT_FILENO};
  return poll(&output, 1, static_cast<int>(std::min<int64_t>(millis, INT_MAX))) <= 0;
}

void Console::Write(std::string_view bytes) {
  if (!status_ || bytes.empty()) return;
  if (const Result<> written = WriteFully(STDOUT_FILENO, bytes); !written) {
    status_ = Fail(written.error().code, "Unable to write to output stream: {}", written.error().Message());
  }
}

}  // namespace sengi::fsshell
