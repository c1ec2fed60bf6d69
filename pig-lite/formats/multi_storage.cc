#include "pig-lite/formats/multi_storage.h"

#include <algorithm>

#include "base/text.h"
#include "pig-lite/data/print.h"
#include "pig-lite/formats/pig_storage.h"
#include "pig-lite/functions/java_text.h"

namespace sengi::pig {
namespace {

struct MultiStorer : Storer {
  Result<Layout> Prepare(const std::optional<Schema>& /*schema*/) override {
    return Layout{.has_parts = false, .is_text = false};
  }

  Result<> Encode(const Batch& rows, EncodedRows& out) const override {
    for (size_t row = 0; row < rows.size; ++row) {
      BOOST_OUTCOME_TRY(const std::string name, FileName(rows, row, out.task));
      ByteBuffer& file = out.named_files[name];
      const size_t width = rows.Width(row);
      for (size_t i = 0; i < width; ++i) {
        if (removes_keys && std::ranges::count(keys, i) != 0) continue;
        PrintValue(rows.children[i], row, file);
        if (i + 1 < width) file.Append(delimiter);
      }
      file.Append('\n');
    }
    return Ok();
  }

  Result<std::string> FileName(const Batch& rows, size_t row, uint32_t task) const {
    std::string folders;
    std::string name;
    for (const size_t position : keys) {
      if (position >= rows.Width(row))
        return Fail(Errc::kInvalidArgument, "MultiStorage: a row has no field ${}", position);
      std::string key = JavaString(rows.children[position].At(row));
      std::ranges::replace(key, '/', '-');
      if (key.empty() || key == "." || key == ".." || key.find('\0') != std::string::npos) {
        return Fail(Errc::kInvalidArgument, "MultiStorage: the key '{}' cannot be a folder's name", Printable(key));
      }
      folders += key + suffix + "/";
      name += key + "-";
    }
    return fmt::format("{}{}{},{:03}{}", folders, name, task / 1000, task % 1000, suffix);
  }

  std::vector<size_t> keys;
  std::string suffix;
  char delimiter = '\t';
  bool removes_keys = false;
};

}  // namespace

Result<std::shared_ptr<Storer>> MakeMultiStorer(std::span<const std::string> arguments) {
  const Error usage{Errc::kInvalidArgument,
                    "write MultiStorage('folder', 'key positions'[, 'none|gz|bz2'[, 'delimiter']])"};
  if (arguments.size() < 2 || arguments.size() > 5) return usage;
  auto storer = std::make_shared<MultiStorer>();
  for (const std::string_view text : Split(arguments[1], ',')) {
    const std::optional<uint32_t> position = ParseInteger<uint32_t>(text);
    if (!position) return usage;
    storer->keys.push_back(*position);
  }
  const std::string compression = arguments.size() > 2 ? AsciiLower(arguments[2]) : "none";
  if (compression == "gz" || compression == "bz" || compression == "bz2")
    storer->suffix = compression == "gz" ? ".gz" : ".bz2";
  if (arguments.size() > 3) {
    BOOST_OUTCOME_TRY(storer->delimiter, ParseDelimiter(arguments[3]));
  }
  storer->removes_keys = arguments.size() > 4 && AsciiLower(arguments[4]) == "true";
  return storer;
}

}  // namespace sengi::pig
