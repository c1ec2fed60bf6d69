#include "pig-lite/grunt/console.h"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/file.h"
#include "base/text.h"
#include "pig-lite/parser/diagnostic.h"

namespace sengi::pig {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

// There is nowhere left to report a failure.
void WriteToStandardError(std::string_view text) { (void)WriteFully(STDERR_FILENO, text); }

}  // namespace

Result<> PrintResult(std::string_view text) { return WriteFully(STDOUT_FILENO, text); }

void PrintNote(std::string_view line) { WriteToStandardError(fmt::format("{}\n", line)); }

void PrintError(const Error& error) {
  if (error.code == Errc::kBrokenPipe) return;
  PrintNote(error.code == Errc::kCancelled ? "Cancelled." : Locate({}, error).detail);
}

void PrintSummary(const RunReport& report) {
  if (std::ranges::any_of(report.outputs, [](const RunReport::Output& output) { return !output.error; })) {
    for (const RunReport::Input& input : report.inputs) {
      PrintNote(fmt::format("Successfully read {} records from: \"{}\"", input.records, Printable(input.location)));
    }
  }
  for (const RunReport::Output& output : report.outputs) {
    if (output.error || output.location.empty()) continue;
    PrintNote(fmt::format("Successfully stored {} records ({} bytes) in: \"{}\"", output.records, output.bytes,
                          Printable(output.location)));
  }
  for (const Warning& warning : report.warnings) PrintNote("warning: " + warning.ToString());
  std::set<std::string_view> causes;
  for (const RunReport::Output& output : report.outputs) {
    if (!output.error) continue;
    if (causes.insert(output.error->Message()).second) PrintError(*output.error);
    if (report.outputs.size() > 1) PrintNote(fmt::format("Nothing was stored in: \"{}\"", Printable(output.location)));
  }
}

ProgressLine::~ProgressLine() {
  if (shown_) WriteToStandardError(kEraseLine);
}

ProgressCallback ProgressLine::Callback() {
  if (isatty(STDERR_FILENO) == 0) return {};
  return [this](const Progress& progress) { Show(progress); };
}

void ProgressLine::Show(const Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (now < next_) return;
  next_ = now + std::chrono::milliseconds(100);
  shown_ = true;
  // The cursor goes back to the line's start, so a DUMP's rows overwrite the text.
  WriteToStandardError(fmt::format("{}{}% of {} read, {:.1f} s\r", kEraseLine,
                                   100 * progress.read_bytes / std::max<uint64_t>(1, progress.total_bytes),
                                   FormatSize(static_cast<int64_t>(progress.total_bytes), 1, "B"),
                                   std::chrono::duration<double>(now - start_).count()));
}

}  // namespace sengi::pig
