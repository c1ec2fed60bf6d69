#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "pig-lite/data/warnings.h"

namespace sengi::pig {

struct Progress {
  uint64_t read_bytes = 0;
  uint64_t total_bytes = 0;  // Of the inputs that have been opened so far.
};

// Called often, from any thread, but from one at a time.
using ProgressCallback = std::function<void(const Progress&)>;

struct RunReport {
  struct Input {
    std::string location;
    uint64_t records = 0;
  };
  struct Output {
    std::string location;  // Empty for a DUMP.
    uint64_t records = 0;
    uint64_t bytes = 0;
    std::optional<Error> error{};  // If set, nothing of this output is left. Outputs may share one cause.
  };

  std::vector<Input> inputs;
  std::vector<Output> outputs;
  std::vector<Warning> warnings;
  uint64_t spilled_bytes = 0;
  // Whether a step that Pig would run as a job of its own succeeded. A failure then has the exit code 3, not 2.
  bool some_job_succeeded = false;
};

}  // namespace sengi::pig
