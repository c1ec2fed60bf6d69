#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace sengi::web {

struct QueryField {
  std::string name;  // In lower case.
  std::string value;
};

// A plus sign is itself in a path, and a space in a query. A malformed escape is kIllegalArgument.
Result<std::string> DecodePath(std::string_view encoded);
Result<std::vector<QueryField>> DecodeQuery(std::string_view encoded);

// Escapes all but letters, digits, "-._~" and the slash.
std::string EncodePath(std::string_view path);

}  // namespace sengi::web
