// A file, which each of Pig's loaders reads.

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/file.h"
#include "pig-lite/data/print.h"
#include "pig-lite/functions/script_catalog.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace sengi;
  using namespace sengi::pig;
  static client::Context files{Config()};
  static const Environment environment{files};
  static ScriptCatalog catalog(environment);
  const Descriptor memory(memfd_create("input", 0));
  Invariant(WriteFully(memory.get(), {reinterpret_cast<const char*>(bytes), size}).has_value(), "the input is written");
  const InputFile file{{files.LocalFileSystem().value(), fmt::format("/proc/self/fd/{}", memory.get())}, size, "input"};

  const syntax::FunctionSpec loaders[] = {{"PigStorage", {","}},
                                          {"TextLoader"},
                                          {"CSVLoader"},
                                          {"CSVExcelStorage", {",", "YES_MULTILINE", "UNIX", "SKIP_INPUT_HEADER"}},
                                          {"JsonLoader", {"a:int, b:{(c:datetime)}, d:map[], e:(f:bigdecimal)"}},
                                          {"AvroStorage"},
                                          {"BinStorage"}};
  const auto print = [](const Batch& rows) {
    ByteBuffer text;
    PrintRows(rows, ',', text);
    return Ok();
  };
  for (const syntax::FunctionSpec& spec : loaders) {
    const std::shared_ptr<Loader> loader = catalog.MakeLoader(spec).value();
    const Result<std::unique_ptr<Scan>> scan = loader->Open(file, {});
    Warnings warnings;
    for (bool more = scan.has_value(); more;) {
      const Result<Piece> piece = scan.value()->Next();
      more = piece && piece.value() && piece.value()(print, warnings);
    }
  }
  return 0;
}
