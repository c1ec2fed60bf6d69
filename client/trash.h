#pragma once

#include <chrono>
#include <string>

#include "base/config.h"
#include "base/result.h"
#include "client/file_system.h"

namespace sengi::client {

// One user's trash, in Hadoop's layout: ~/.Trash/Current/<the old path>, beside checkpoints named by their time.
class Trash {
 public:
  // The server's interval wins over the client's.
  static Result<Trash> Of(FileSystem& file_system, const Config& config);

  [[nodiscard]] bool IsOn() const { return interval_.count() > 0; }
  [[nodiscard]] bool Holds(const std::string& path) const { return IsWithin(path, root_); }

  // Returns its new path.
  Result<std::string> Take(const std::string& path);

  // Turns Current into a checkpoint.
  Result<> Checkpoint();
  Result<> DeleteCheckpoints(bool only_expired);

 private:
  Trash(FileSystem& file_system, std::chrono::milliseconds interval);
  Result<std::string> MakeDirectoryFor(const std::string& path);

  FileSystem* file_system_;
  std::string root_;
  std::chrono::milliseconds interval_;
};

}  // namespace sengi::client
