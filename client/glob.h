#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "client/file_system.h"

// Hadoop's globs: ? * [abc] [a-z] [^a] [!a] {one,two/three} and \ to take the next character as it is.
namespace sengi::client {

struct GlobMatch {
  std::string path;  // The pattern with its wildcards filled in, so relative if the pattern is.
  FileStatus status;
};

// Whether an unescaped *, ?, [ or { occurs.
bool HasWildcard(std::string_view pattern);
// The pattern that matches just `text`.
std::string EscapeGlob(std::string_view text);

// Whether one path component matches. A malformed pattern is kIllegalArgument, in Hadoop's words.
Result<bool> GlobMatchesName(std::string_view pattern, std::string_view name);

// The matches, sorted by path; none if nothing matches, with or without a wildcard. `pattern` is a Uri's path. If it is
// relative it starts at the working directory, whose name is not taken as a pattern. Links are followed where their
// targets exist.
Result<std::vector<GlobMatch>> Glob(FileSystem& file_system, std::string_view pattern);

}  // namespace sengi::client
