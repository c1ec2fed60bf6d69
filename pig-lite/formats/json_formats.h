#pragma once

#include <span>

#include "pig-lite/formats/loader.h"
#include "pig-lite/formats/storer.h"

// One JSON object on each line.
namespace sengi::pig {

Result<std::shared_ptr<Loader>> MakeJsonLoader(const Environment& environment, std::span<const std::string> arguments);
Result<std::shared_ptr<Storer>> MakeJsonStorer(std::span<const std::string> arguments);

}  // namespace sengi::pig
