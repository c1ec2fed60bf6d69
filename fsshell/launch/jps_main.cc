#include "fsshell/launch/jps.h"

int main(int argc, char** argv) { return sengi::fsshell::RunJps(std::vector<std::string>(argv + 1, argv + argc)); }
