#pragma once

#include <span>

#include "pig-lite/formats/loader.h"
#include "pig-lite/formats/storer.h"

// AvroStorage([schema or record name[, options]]). Blocks are decoded and encoded on all threads, which Avro's C
// library, with its one reader or writer for a file, cannot do.
namespace sengi::pig {

inline constexpr std::string_view kAvroMagic = "Obj\x01";
inline constexpr size_t kAvroSyncBytes = 16;

Result<std::shared_ptr<Loader>> MakeAvroLoader(const Environment& environment, std::span<const std::string> arguments);
Result<std::shared_ptr<Storer>> MakeAvroStorer(std::span<const std::string> arguments);

}  // namespace sengi::pig
