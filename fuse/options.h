#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/config.h"
#include "base/result.h"

namespace sengi::fuse {

using Seconds = std::chrono::duration<double>;

// The command line and the configuration.
struct Options {
  static Result<Options> Parse(int count, char** arguments);

  std::string message;  // The help or the version, if that is all that was asked for.
  std::string source = "/";
  std::string mount_point;
  std::vector<std::string> for_libfuse;  // The program's name, then the options that are not Sengi's.
  bool stays_in_foreground = false;
  unsigned most_threads = 64;

  Config config;
  bool is_shared = false;  // Other users may come.
  Seconds entry_timeout{};
  Seconds attribute_timeout{};
  Seconds deadline{};
  std::filesystem::path copy_folder;
  uint64_t copy_limit_bytes = 0;
};

}  // namespace sengi::fuse
