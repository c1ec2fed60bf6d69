#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "pig-lite/execution/records.h"
#include "pig-lite/execution/spill_file.h"
#include "pig-lite/formats/loader.h"

namespace sengi::pig {

// Sorted records in a spill file, in blocks of whole records.
using Run = std::vector<Extent>;

// Turns sorted records into rows. It may overwrite the list. Called on all threads at once.
using SortedReader = std::function<Result<>(std::span<const char*> records, const RecordMemory&, const BatchSink&)>;

// Appends to `run`.
Result<> WriteRun(std::span<const char* const> records, SpillFile& file, Run& run);

// See Sorter::Finish.
Result<std::unique_ptr<Scan>> MergeRuns(const std::shared_ptr<SpillFile>& file, std::vector<Run> runs, bool whole_keys,
                                        SortedReader reader);

}  // namespace sengi::pig
