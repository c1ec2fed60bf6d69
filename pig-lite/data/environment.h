#pragma once

#include <atomic>
#include <optional>
#include <string_view>

#include "base/config.h"
#include "base/result.h"
#include "client/context.h"

namespace sengi::pig {

// Whose part-file names to use. Local and mapreduce modes share theirs.
enum class PartNaming : uint8_t { kMapReduce, kTez, kSpark };

// What a script runs in. Grunt owns it, and changes nothing but `cancelled` while a job runs.
struct Environment {
  client::Context& files;  // In the local modes its default file system is the disk.
  Config properties{};     // From pig.properties, -D and SET.
  PartNaming part_naming = PartNaming::kMapReduce;
  std::optional<client::Location> working_directory{};  // After a `cd`.
  std::atomic<bool> cancelled{false};                   // Ends the running job with kCancelled. Grunt clears it.

  // A relative path starts at `working_directory`.
  [[nodiscard]] Result<client::Location> Resolve(std::string_view path) const;
};

}  // namespace sengi::pig
