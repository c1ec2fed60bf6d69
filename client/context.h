#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "base/config.h"
#include "base/result.h"
#include "client/file_system.h"
#include "client/uri.h"

namespace sengi::client {

// A file and the file system that holds it.
struct Location {
  std::shared_ptr<FileSystem> file_system;
  std::string path;  // Absolute and normalised.

  // With scheme and authority.
  [[nodiscard]] Uri ToUri() const { return file_system->Root().WithPath(path); }
  [[nodiscard]] Location Child(std::string_view name) const { return {file_system, JoinPath(path, name)}; }
  [[nodiscard]] Location Parent() const { return {file_system, std::string(ParentOf(path))}; }
};

// $HADOOP_USER_NAME, or else the login name.
std::string DefaultUser();

// One user's way to every file system. Nothing connects until a call needs it. Safe from any thread.
class Context {
 public:
  explicit Context(Config config, std::string user = DefaultUser());

  [[nodiscard]] const Config& config() const { return config_; }
  [[nodiscard]] const std::string& user() const { return user_; }

  // By the URI's scheme and authority, with fs.defaultFS for what is missing. One cluster gives one object, so
  // comparing pointers tells whether a rename is possible.
  Result<std::shared_ptr<FileSystem>> FileSystemOf(const Uri& uri);
  Result<std::shared_ptr<FileSystem>> DefaultFileSystem() { return FileSystemOf({}); }
  Result<std::shared_ptr<FileSystem>> LocalFileSystem() { return FileSystemOf({.scheme = "file"}); }

  // A relative path starts at the file system's working directory.
  Result<Location> Resolve(const Uri& uri);
  Result<Location> Resolve(std::string_view text);

 private:
  Result<std::shared_ptr<FileSystem>> FindOrMakeLocked(const Uri& root);

  Config config_;
  std::string user_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<FileSystem>> file_systems_;
};

}  // namespace sengi::client
