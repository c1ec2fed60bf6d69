#pragma once

#include <optional>
#include <string>

#include "base/result.h"
#include "pig-lite/data/environment.h"
#include "pig-lite/data/schema.h"

// The JSON file that Pig leaves beside stored rows to say what their schema is.
namespace sengi::pig {

inline constexpr char kSchemaFileName[] = ".pig_schema";

std::string SchemaFileText(const Schema& schema);

// The schema in the file that belongs to a LOAD's location, if there is one.
Result<std::optional<Schema>> ReadSchemaFile(const Environment& environment, std::string_view location);

}  // namespace sengi::pig
