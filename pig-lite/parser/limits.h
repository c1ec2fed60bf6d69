#pragma once

#include <cstddef>

namespace sengi::pig {

// Of brackets, operators and types inside one another.
inline constexpr size_t kMaxNesting = 500;
// Of macros that call macros, and of files that import or run files.
inline constexpr size_t kMaxExpansionDepth = 64;
inline constexpr size_t kMaxMacroCalls = 100'000;
// Of a script once its parameters are replaced, and of all the text that its macros expand to.
inline constexpr size_t kMaxScriptBytes = 16 << 20;
// `CASE x WHEN` repeats x for each branch.
inline constexpr size_t kMaxRepeatedNodes = 200'000;

}  // namespace sengi::pig
