#pragma once

#include "base/result.h"
#include "pig-lite/data/column.h"
#include "pig-lite/data/warnings.h"
#include "pig-lite/planner/expression.h"

// The operators of expressions, as Java computes them. A null operand gives null.
namespace sengi::pig {

// For kNegate, which ignores `b`, up to kModulo. Both columns are of one number type.
Result<Column> Arithmetic(Op op, const Column& a, const Column& b, Warnings& warnings);

// For kEqual up to kGreaterOrEqual.
Column CompareColumns(Op op, const Column& a, const Column& b);

Column IsNull(const Column& column);
Column Not(const Column& column);

}  // namespace sengi::pig
