#pragma once

#include <span>

#include "pig-lite/formats/loader.h"
#include "pig-lite/formats/storer.h"

// Apache Pig's BinStorage: each row is three marker bytes and a tuple whose values carry their types.
namespace sengi::pig {

Result<std::shared_ptr<Loader>> MakeBinLoader(const Environment& environment, std::span<const std::string> arguments);
Result<std::shared_ptr<Storer>> MakeBinStorer(std::span<const std::string> arguments);

}  // namespace sengi::pig
