#pragma once

#include "pig-lite/grunt/interpreter.h"

namespace sengi::pig {

// Runs statements from standard input as they come. An error ends only its statement, unless stop.on.failure is set.
Result<> RunPrompt(Interpreter& pig);

}  // namespace sengi::pig
