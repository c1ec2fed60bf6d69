#pragma once

#include <span>

#include "namenode/store/inode.h"
#include "wire/proto/cluster.pb.h"

namespace sengi::namenode {

struct FrozenAnswer {
  NodeNumber node = 0;
  uint64_t stamp = 0;
  uint64_t length = 0;
  cluster::ReplicaState state = cluster::ABSENT;
};

struct RecoveryPlan {
  enum class Action : uint8_t {
    kWait,       // Those who have not answered may hold what the others lack.
    kFinalize,   // `nodes` cut their replicas to `length`.
    kDropBlock,  // No byte of it was acknowledged.
    kGiveUp,     // Its bytes are lost or damaged. It stays in the file at `length`, for fsck to name.
  };

  Action action = Action::kWait;
  uint64_t length = 0;
  NodeNumbers nodes;
};

// Decides the length of an open block from what its pipeline holds. Each acknowledged byte is on every member, so the
// shortest replica that was being written has them all.
RecoveryPlan PlanRecovery(const Block& block, const Writer& writer, std::span<const FrozenAnswer> answers,
                          bool more_may_answer);

}  // namespace sengi::namenode
