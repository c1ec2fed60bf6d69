#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace sengi::client {

// Paths are plain bytes: nothing is ever percent-decoded, so a name stays as it was typed.

// Removes repeated and trailing slashes and folds "." and "..", without asking a file system. An absolute path never
// climbs above the root. A relative path that folds to nothing becomes ".".
std::string NormalizePath(std::string_view path);
// `child` below `parent`. An empty parent or "." adds nothing.
std::string JoinPath(std::string_view parent, std::string_view child);
// Of a normalised path. The root is its own parent and has an empty name; a bare name's parent is ".".
std::string_view ParentOf(std::string_view path);
std::string_view NameOf(std::string_view path);
// Whether the normalised `path` is `ancestor` or lies below it.
bool IsWithin(std::string_view path, std::string_view ancestor);

// What a user types to name a file: "a/b", "/a", "hdfs:///a", "hdfs://host:8020/a", "file:/a" or "file:///a".
struct Uri {
  std::string scheme;     // Lower case; empty if none was given.
  std::string authority;  // "host:port" or a nameservice; may be empty.
  std::string path;       // Normalised. "hdfs://host" has the path "", which stands for the home directory.

  // A colon starts a scheme only if a slash follows it, so "a:b" and "12:30/x" are names. Empty text is an error.
  static Result<Uri> Parse(std::string_view text);

  [[nodiscard]] bool IsAbsolute() const { return path.starts_with('/'); }
  [[nodiscard]] std::string_view Name() const { return NameOf(path); }
  [[nodiscard]] Uri Parent() const { return WithPath(std::string(ParentOf(path))); }
  [[nodiscard]] Uri Child(std::string_view name) const { return WithPath(JoinPath(path, name)); }
  [[nodiscard]] Uri WithPath(std::string other) const { return {scheme, authority, std::move(other)}; }

  // As Hadoop prints a Path: "hdfs://host:8020/a", "file:/a", "/a" or "a".
  [[nodiscard]] std::string ToString() const;

  auto operator<=>(const Uri&) const = default;
};

}  // namespace sengi::client
