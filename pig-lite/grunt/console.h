#pragma once

#include <chrono>
#include <string_view>

#include "base/result.h"
#include "pig-lite/execution/report.h"

// Only results go to standard output. Everything else goes to standard error.
namespace sengi::pig {

Result<> PrintResult(std::string_view text);
void PrintNote(std::string_view line);
void PrintError(const Error& error);

// The records read and stored, the warnings, and each cause of failure once.
void PrintSummary(const RunReport& report);

// A line on the terminal that appears once a job has run for a while, and goes when the job ends.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ~ProgressLine();

  // Empty if standard error is no terminal.
  ProgressCallback Callback();

 private:
  using Clock = std::chrono::steady_clock;

  void Show(const Progress& progress);

  Clock::time_point start_ = Clock::now();
  Clock::time_point next_ = start_ + std::chrono::milliseconds(500);
  bool shown_ = false;
};

}  // namespace sengi::pig
