#pragma once

#include "namenode/driver/driver.h"

namespace sengi::namenode {

// Frees deleted trees, a slice at a time. They are in the namespace until then, so a restart only delays it.
class Reaper {
 public:
  Reaper(State& state, Driver& driver) : state_(state), driver_(driver) {}

  // Starts it, if there is work and it is not at work.
  void Poke();

 private:
  State& state_;
  Driver& driver_;
  bool is_working_ = false;
  bool has_complained_ = false;
};

}  // namespace sengi::namenode
