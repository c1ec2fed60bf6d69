#pragma once

#include <span>
#include <string_view>

namespace sengi::web {

struct PageFile {
  std::string_view name;
  std::string_view contents;
};

// The files of web/page/, which the build puts into the program.
std::span<const PageFile> PageFiles();

}  // namespace sengi::web
