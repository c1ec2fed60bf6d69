#pragma once

#include <span>

#include "pig-lite/formats/loader.h"
#include "pig-lite/formats/storer.h"

// Piggybank's CSVExcelStorage and CSVLoader.
namespace sengi::pig {

struct CsvOptions {
  enum class LineEnds : uint8_t { kUnchanged, kUnix, kWindows };

  static Result<CsvOptions> Parse(std::span<const std::string> arguments);

  char delimiter = ',';
  bool multiline = false;
  LineEnds line_ends = LineEnds::kUnchanged;
  bool skips_header = false;
  bool writes_header = false;
  bool drops_last_empty_field = false;  // CSVLoader does.
};

Result<std::shared_ptr<Loader>> MakeCsvExcelLoader(const Environment& environment,
                                                   std::span<const std::string> arguments);
Result<std::shared_ptr<Loader>> MakeCsvLoader(const Environment& environment, std::span<const std::string> arguments);
Result<std::shared_ptr<Storer>> MakeCsvExcelStorer(std::span<const std::string> arguments);

}  // namespace sengi::pig
