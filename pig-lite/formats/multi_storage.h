#pragma once

#include <span>

#include "pig-lite/formats/storer.h"

namespace sengi::pig {

// Piggybank's MultiStorage(folder, key positions, compression, delimiter, remove keys): a folder for each key.
Result<std::shared_ptr<Storer>> MakeMultiStorer(std::span<const std::string> arguments);

}  // namespace sengi::pig
