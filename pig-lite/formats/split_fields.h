#pragma once

#include "pig-lite/formats/line_scan.h"
#include "pig-lite/formats/loader.h"

namespace sengi::pig {

// PigStorage's rows: bytearrays that view the lines, with null for an empty field.
Result<> SplitFields(const Lines& lines, char delimiter, const ScanRequest& request, const BatchSink& sink);

}  // namespace sengi::pig
