#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "pig-lite/formats/loader.h"

namespace sengi::pig {

// Whole lines of a file, without its byte order mark. They are padded, and end in a line end: one is added where the
// file has none. A CRLF is never cut in two.
struct Lines {
  std::string_view text;
  std::shared_ptr<const void> memory;  // A column that views `text` must keep this.
  bool starts_file = false;
  std::string_view record_delimiter{};  // Empty for the usual line ends.
};

// Called on all threads at once.
using LineParser = std::function<Result<>(const Lines& lines, const BatchSink& sink, Warnings& warnings)>;

// Reads a file, decompressed if need be, whose records end in LF, CRLF or CR, or else in `record_delimiter`. It tells
// the warnings where the lines come from.
Result<std::unique_ptr<Scan>> ScanLines(const InputFile& file, LineParser parser, std::string record_delimiter = {});

// Takes the first line, without its end, off `text`.
std::string_view TakeLine(std::string_view& text, std::string_view record_delimiter = {});

// The number, from 1, of the line that holds this byte of the file's text.
Result<uint64_t> LineNumberAt(const InputFile& file, uint64_t offset_bytes);

}  // namespace sengi::pig
