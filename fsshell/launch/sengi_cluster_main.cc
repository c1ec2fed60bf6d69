#include <vector>

#include "fsshell/launch/disposable_cluster.h"

int main(int argc, char** argv) {
  return sengi::fsshell::RunDisposableCluster(std::vector<std::string>(argv + 1, argv + argc));
}
