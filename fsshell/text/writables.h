#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "fsshell/text/data_input.h"

namespace sengi::fsshell {

// Reads one value and appends what its toString() gives in Java.
using WritablePrinter = Result<> (*)(DataInput& in, std::string& out);

// For Hadoop's own scalar classes. Any other needs its Java code, and is refused.
Result<WritablePrinter> PrinterOf(std::string_view java_class);

}  // namespace sengi::fsshell
