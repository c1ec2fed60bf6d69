// A path or a glob, then a newline and a name to match.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "client/glob.h"
#include "client/uri.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace sengi;
  using namespace sengi::client;
  const std::string_view input(reinterpret_cast<const char*>(bytes), size);
  const std::string_view text = input.substr(0, input.find('\n'));
  const std::string_view name = input.substr(std::min(input.size(), text.size() + 1));

  const std::string normal = NormalizePath(text);
  Invariant(NormalizePath(normal) == normal, "normalising twice changes nothing");
  if (normal.starts_with('/')) {
    Invariant((normal + "/").find("/../") == std::string::npos, "an absolute path never climbs");
    Invariant(IsWithin(normal, ParentOf(normal)), "a path lies within its parent");
  }
  if (const Result<Uri> uri = Uri::Parse(text); uri && uri.value().IsAbsolute()) {
    const Result<Uri> again = Uri::Parse(uri.value().ToString());
    Invariant(again && again.value() == uri.value(), "a printed URI parses back");
  }

  std::ignore = GlobMatchesName(text, name);
  if (name.size() <= 255) {
    const Result<bool> matches_itself = GlobMatchesName(EscapeGlob(name), name);
    Invariant(matches_itself && matches_itself.value(), "an escaped name matches itself");
  }
  return 0;
}
