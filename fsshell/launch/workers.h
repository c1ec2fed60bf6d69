#pragma once

#include <string>
#include <vector>

#include "base/result.h"
#include "fsshell/console.h"

// The hosts that run DataNodes.
namespace sengi::fsshell {

struct Workers {
  // From $HADOOP_WORKERS or the file `workers` in the configuration folder. Without one, this host is the only worker.
  static Result<Workers> Load();

  bool includes_this_host = false;
  std::vector<std::string> other_hosts;
};

// Runs `hdfs ARGUMENTS` on all the hosts at once over ssh, with Sengi and its configuration at the same paths as here.
// Each gets `input` on its standard input. Their output is printed after their names.
Result<> RunOnHosts(Console& console, const std::vector<std::string>& hosts, const std::vector<std::string>& arguments,
                    std::string_view input);

}  // namespace sengi::fsshell
