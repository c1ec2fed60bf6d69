#include "namenode/blocks/recovery_plan.h"

#include <algorithm>
#include <vector>

namespace sengi::namenode {
namespace {

using Action = RecoveryPlan::Action;

uint64_t AgreedLength(const Block& block, std::vector<FrozenAnswer> usable) {
  // A replica that a power cut left short of the length that the writer announced is outvoted by one that is not.
  const auto is_short = [&](const FrozenAnswer& answer) { return answer.length < block.length; };
  if (!std::ranges::all_of(usable, is_short)) std::erase_if(usable, is_short);
  // Finalized beats being written, which beats found after a restart. Of finalized ones the latest recovery's counts.
  // After a restart a replica may have lost its end, so of those the longest counts.
  const auto rank = [](const FrozenAnswer& answer) {
    return std::tuple(answer.state, answer.state == cluster::FINALIZED ? ~answer.stamp : 0,
                      answer.state == cluster::INTERRUPTED ? ~answer.length : answer.length);
  };
  return std::ranges::min(usable, {}, rank).length;
}

}  // namespace

RecoveryPlan PlanRecovery(const Block& block, const Writer& writer, std::span<const FrozenAnswer> answers,
                          bool more_may_answer) {
  const uint64_t floor = writer.truncate_to.value_or(writer.settled_length);
  std::vector<FrozenAnswer> usable;
  uint64_t damaged_length = 0;
  bool is_proved_empty = false;
  for (const FrozenAnswer& answer : answers) {
    if (answer.state == cluster::ABSENT || answer.stamp < block.stamp) continue;
    if (answer.state == cluster::DAMAGED) {
      damaged_length = std::max(damaged_length, answer.length);
    } else if (answer.length >= std::max<uint64_t>(floor, 1)) {
      usable.push_back(answer);
    } else {
      is_proved_empty |= floor == 0 && answer.state == cluster::WRITING;
    }
  }
  if (!usable.empty()) {
    RecoveryPlan plan{.action = Action::kFinalize, .length = writer.truncate_to ? floor : AgreedLength(block, usable)};
    for (const FrozenAnswer& answer : usable) {
      if (answer.length >= plan.length) plan.nodes.push_back(answer.node);
    }
    return plan;
  }
  if (is_proved_empty) return {.action = Action::kDropBlock};
  if (answers.empty() || more_may_answer) return {.action = Action::kWait};
  const uint64_t length = writer.truncate_to ? floor : std::max(floor, damaged_length);
  return {.action = length == 0 ? Action::kDropBlock : Action::kGiveUp, .length = length};
}

}  // namespace sengi::namenode
