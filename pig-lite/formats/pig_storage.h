#pragma once

#include <memory>
#include <span>
#include <string>

#include "pig-lite/formats/line_scan.h"
#include "pig-lite/formats/loader.h"
#include "pig-lite/formats/storer.h"

namespace sengi::pig {

// The environment must outlive the result.
Result<std::shared_ptr<Loader>> MakePigStorageLoader(const Environment& environment,
                                                     std::span<const std::string> arguments);
Result<std::shared_ptr<Storer>> MakePigStorageStorer(std::span<const std::string> arguments);
Result<std::shared_ptr<Loader>> MakeTextLoader(const Environment& environment);

// PigStorage's spellings of a delimiter: one character, \t, \x01 or \u001.
Result<char> ParseDelimiter(std::string_view text);

}  // namespace sengi::pig
