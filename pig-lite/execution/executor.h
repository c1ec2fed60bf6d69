#pragma once

#include <span>
#include <string>
#include <vector>

#include "pig-lite/execution/job.h"
#include "pig-lite/planner/plan.h"

namespace sengi::pig {

// Runs an optimized plan, reading each input once, and adds to the job's report. The roots are stores, one for each of
// `part_names`, and then scalars. A failure ends only the stores that depend on it, unless `stops_on_failure`.
void Execute(std::span<const NodePtr> roots, std::vector<std::vector<std::string>> part_names, bool stops_on_failure,
             Job& job);

}  // namespace sengi::pig
