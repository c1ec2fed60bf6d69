#pragma once

#include <string_view>

#include "base/result.h"
#include "pig-lite/parser/syntax.h"

namespace sengi::pig {

// A schema in a string, as JsonLoader and @outputSchema take it: "a:int, b:{(c:chararray)}".
Result<syntax::Schema> ParseSchemaText(std::string_view text);

}  // namespace sengi::pig
