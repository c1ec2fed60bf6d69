#pragma once

#include <functional>
#include <span>

#include "base/result.h"
#include "pig-lite/data/column.h"
#include "pig-lite/planner/expression.h"

namespace sengi::pig {

// Takes some flattened rows, and for each the number of the row that it came from.
using FlattenedSink = std::function<Result<>(const Batch& rows, std::span<const uint32_t> sources)>;

// Splices tuples into their rows, and gives a row for each combination of the elements of bags and maps, in batches.
Result<> Flatten(const Batch& items, std::span<const Flattening> flattenings, const FlattenedSink& sink);

}  // namespace sengi::pig
