#include "fsshell/launch/launcher.h"

int main(int argc, char** argv) {
  return sengi::fsshell::Launch("hdfs", std::vector<std::string>(argv + 1, argv + argc));
}
