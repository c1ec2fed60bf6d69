#pragma once

#include "pig-lite/execution/evaluator.h"

namespace sengi::pig {

// For kAggregate and the nested operators. Each works on the tuples of all the bags at once.
Result<Column> ApplyToBags(const Expression& expression, std::span<const Column> operands, const Evaluator& outer);

}  // namespace sengi::pig
