#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <random>
#include <string>
#include <vector>

#include "base/locations.h"
#include "client/context.h"
#include "tests/support/temporary_folder.h"

namespace sengi::client {

// The value, or else a failed test.
template <class T>
T Must(Result<T> result) {
  if (!result) throw std::runtime_error(std::string(result.error().Message()));
  if constexpr (!std::is_void_v<T>) return std::move(result).value();
}

template <class T>
std::optional<Errc> CodeOf(const Result<T>& result) {
  return result ? std::nullopt : std::optional(result.error().code);
}

inline std::string RandomBytes(size_t size, uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  std::vector<uint64_t> words(size / sizeof(uint64_t) + 1);
  for (uint64_t& word : words) word = random();
  return {reinterpret_cast<const char*>(words.data()), size};
}

// test_on_cluster.py names a cluster in the environment. Without one, only the local disk is tested.
inline std::vector<std::string> ClusterUnderTest() {
  const std::optional<std::string> uri = EnvironmentValue("SENGI_TEST_CLUSTER");
  return uri ? std::vector{*uri} : std::vector<std::string>{};
}

// An empty directory on the file system that the parameter names.
class FileSystemFixture : public testing::TestWithParam<std::string> {
 protected:
  static constexpr uint64_t kBlockBytes = 1 << 20;

  FileSystemFixture() { Must(fs_->Mkdirs(At(""))); }
  ~FileSystemFixture() override { std::ignore = fs_->Delete(At(""), true); }

  // Another client, with its own leases.
  static std::shared_ptr<FileSystem> Connect(const std::vector<std::string>& definitions = {}) {
    Config config;
    config.Set("fs.defaultFS", GetParam());
    config.Set("dfs.blocksize", std::to_string(kBlockBytes));
    for (const std::string& definition : definitions) Must(config.AddDefinition(definition));
    return Must(Context(config).DefaultFileSystem());
  }

  [[nodiscard]] std::string At(std::string_view name) const { return JoinPath(folder_.path().string(), name); }

  TemporaryFolder folder_;
  std::shared_ptr<FileSystem> fs_ = Connect();
};

}  // namespace sengi::client
