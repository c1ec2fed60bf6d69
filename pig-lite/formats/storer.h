#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "pig-lite/data/column.h"

namespace sengi::pig {

// Where a storer puts the bytes of some rows. The engine writes them out in order, compresses them and commits them.
struct EncodedRows {
  uint32_t task = 0;  // The number in the part's name.
  ByteBuffer part{};
  // For a storer that names its own files: by path below the output folder. A codec's suffix makes one compressed.
  std::map<std::string, ByteBuffer> named_files{};
};

// Made for one STORE.
class Storer {
 public:
  struct Layout {
    std::string header{};       // Starts each part.
    std::string part_suffix{};  // ".avro"
    bool has_parts = true;      // False if only named files are written.
    bool is_text = true;        // Whether an output folder such as `out.gz` makes the parts compressed.
    bool overwrite = false;
    std::map<std::string, std::string> side_files{};  // Names and contents, such as .pig_schema.
  };

  virtual ~Storer() = default;

  // Called once, when the STORE is planned.
  virtual Result<Layout> Prepare(const std::optional<Schema>& schema) = 0;
  // Appends. Called on all threads at once.
  virtual Result<> Encode(const Batch& rows, EncodedRows& out) const = 0;
};

}  // namespace sengi::pig
