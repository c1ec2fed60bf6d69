#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/result.h"

namespace sengi::fsshell {

struct Pipe {
  static Result<Pipe> Create();

  Descriptor reader;
  Descriptor writer;
};

struct ProcessSpec {
  std::vector<std::string> command;                // The first word is looked for on $PATH.
  std::map<std::string, std::string> environment;  // On top of ours.
  std::vector<int> descriptors;                    // Become its 0, 1, 2 and so on. It inherits no others.
  bool has_own_session = false;
};

Result<pid_t> SpawnProcess(const ProcessSpec& spec);

// Returns the exit status as a shell gives it.
int AwaitProcess(pid_t process);

// Returns only if it fails.
Error ReplaceProcess(const std::vector<std::string>& command);

}  // namespace sengi::fsshell
