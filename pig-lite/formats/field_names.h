#pragma once

#include <fmt/format.h>

#include <map>

#include "pig-lite/data/schema.h"

namespace sengi::pig {

// Gives unnamed fields the names that Apache Pig's storers write: val_0, val_1, bag_0 and so on.
inline Schema WithEveryFieldNamed(Schema schema) {
  std::map<std::string_view, int> counts;
  for (Field& field : schema) {
    const std::string_view kind = IsComplex(field.type) ? NameOf(field.type) : "val";
    if (field.name.empty()) field.name = fmt::format("{}_{}", kind, counts[kind]++);
    if (field.inner && field.type != Type::kMap) field.inner = WithEveryFieldNamed(std::move(*field.inner));
  }
  return schema;
}

}  // namespace sengi::pig
