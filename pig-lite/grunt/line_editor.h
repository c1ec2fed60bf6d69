#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace sengi::pig {

class LineReader {
 public:
  virtual ~LineReader() = default;

  // With its line feed. Nothing at the end of the input; kCancelled after Ctrl-C.
  virtual Result<std::optional<std::string>> Read(const char* prompt) = 0;
};

// Reads the terminal, with editing and the history in ~/.pig_history. Tab completes one of `words`.
Result<std::unique_ptr<LineReader>> OpenLineEditor(std::function<std::vector<std::string>()> words);

}  // namespace sengi::pig
