#include "web/page_files.h"

namespace sengi::web {

std::span<const PageFile> PageFiles() {
  static constexpr PageFile kFiles[] = {
#include "web/page_files.inc"
  };
  return kFiles;
}

}  // namespace sengi::web
