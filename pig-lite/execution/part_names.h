#pragma once

#include <span>
#include <string>
#include <vector>

#include "pig-lite/planner/plan.h"

namespace sengi::pig {

// The names that Apache Pig would give to the part files of each store, from the plan before it is optimized.
std::vector<std::vector<std::string>> PartNames(std::span<const NodePtr> stores, PartNaming naming);

}  // namespace sengi::pig
