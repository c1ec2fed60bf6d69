#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace sengi {

// Hadoop's configuration: keys and values from XML files and -D options. A later source wins, unless an earlier file
// marked the key as final. Const methods are safe to call from any thread.
class Config {
 public:
  // core-site.xml and hdfs-site.xml of `directory`, either of which may be absent.
  static Result<Config> Load(const std::filesystem::path& directory);

  Result<> AddFile(const std::filesystem::path& file);
  // The argument of -D: "key=value".
  Result<> AddDefinition(std::string_view definition);
  void Set(std::string_view key, std::string_view value);

  // The value, trimmed and with ${key}, ${env.NAME}, ${user.name} and ${user.home} replaced. A key that is not set
  // takes its value from defaults.cc, if it is there.
  [[nodiscard]] std::optional<std::string> Find(std::string_view key) const;
  // The value just as it was given, white space included.
  [[nodiscard]] std::optional<std::string> Unexpanded(std::string_view key) const;
  // Whether a file or an option gave the key.
  [[nodiscard]] bool IsSet(std::string_view key) const;
  // The keys that a file or an option gave, in order.
  [[nodiscard]] std::vector<std::string> Keys() const;

  // The rest are for keys that have a default. Their errors name the key and the value.
  [[nodiscard]] std::string Text(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> List(std::string_view key) const;
  [[nodiscard]] Result<bool> Flag(std::string_view key) const;
  // Takes size suffixes, as in "128m".
  [[nodiscard]] Result<int64_t> Number(std::string_view key, int64_t least = 0, int64_t most = INT64_MAX) const;
  // Takes the suffixes ms, s, m, h and d. `unit` is what a bare number counts.
  [[nodiscard]] Result<std::chrono::milliseconds> Duration(std::string_view key, std::chrono::milliseconds unit) const;
  // A list of local folders, each perhaps written as a file: URI and with a storage type, as in "[SSD]file:///a".
  [[nodiscard]] Result<std::vector<std::filesystem::path>> Folders(std::string_view key) const;

 private:
  struct Entry {
    std::string value;
    bool is_final = false;
  };

  Result<> AddFile(const std::filesystem::path& file, int include_depth);
  [[nodiscard]] std::optional<std::string> Variable(std::string_view name) const;
  [[nodiscard]] Error BadValue(std::string_view key, std::string_view wanted) const;

  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace sengi
