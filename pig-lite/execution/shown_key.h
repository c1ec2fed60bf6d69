#pragma once

#include "pig-lite/data/tuples.h"

namespace sengi::pig {

// The `group` field of a GROUP with one key. Apache Pig turns a null tuple there into a tuple of one null.
inline Column ShownKey(const Column& key, const Field& field) {
  return field.type == Type::kTuple && key.nulls != nullptr ? WithoutNullTuples(key, 1) : key;
}

}  // namespace sengi::pig
