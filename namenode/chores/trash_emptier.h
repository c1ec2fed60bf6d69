#pragma once

#include "namenode/driver/driver.h"

namespace sengi::namenode {

// Expires the users' trash, in Apache's layout: now and then /user/*/.Trash/Current becomes a checkpoint that is named
// by the local time, and checkpoints older than fs.trash.interval are deleted.
class TrashEmptier {
 public:
  TrashEmptier(State& state, Driver& driver) : state_(state), driver_(driver) {}

  void Tick();

 private:
  State& state_;
  Driver& driver_;
  bool is_working_ = false;
};

}  // namespace sengi::namenode
