#pragma once

#include <span>
#include <vector>

#include "base/config.h"
#include "pig-lite/planner/plan.h"

namespace sengi::pig {

// A faster plan with the same results. Its roots are one for each of `stores`, and then the scalars that they read.
// pig.optimizer.rules.disabled lists the rules to leave out, or is "all".
std::vector<NodePtr> Optimize(std::span<const NodePtr> stores, const Config& properties);

}  // namespace sengi::pig
