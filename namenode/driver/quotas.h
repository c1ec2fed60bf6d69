#pragma once

#include <span>

#include "base/result.h"
#include "namenode/tree/cache.h"
#include "namenode/tree/change.h"

namespace sengi::namenode {

// Fails if the changes, taken together, would add to a directory that they leave above one of its quotas.
Result<> CheckQuotas(const Cache& cache, std::span<const Change> changes);

}  // namespace sengi::namenode
