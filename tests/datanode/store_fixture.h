#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "datanode/store/replica_store.h"
#include "tests/datanode/faulty_disk.h"
#include "tests/support/temporary_folder.h"

namespace sengi::datanode {

// The error's message, or "ok": a failed comparison then shows why.
template <class T>
std::string Outcome(const Result<T>& result) {
  return result ? "ok" : std::string(result.error().Message());
}

template <class T>
bool FailsWith(const Result<T>& result, std::string_view words) {
  return !result && result.error().Message().find(words) != std::string_view::npos;
}

// The same for a seed on every platform.
std::string Bytes(size_t size, uint32_t seed = 1);
std::string CrcsOf(std::string_view data, const ChunkChecksums& checksums = {});

Result<> Append(ReplicaWriter& writer, uint64_t offset, std::string_view data, const ChunkChecksums& checksums = {});
Result<> Put(ReplicaStore& store, BlockVersion block, std::string_view data);
// Checked against the CRCs.
Result<std::string> Contents(ReplicaStore& store, uint64_t id);
// Inverts a byte of the replica's data on the disk.
void FlipByte(ReplicaStore& store, uint64_t id, uint64_t offset);

class ManualClock : public Clock {
 public:
  [[nodiscard]] Instant Now() const override { return Instant(std::chrono::hours(1)) + elapsed; }
  [[nodiscard]] int64_t EpochMillis() const override { return 1'700'000'000'000 + elapsed.count(); }

  std::chrono::milliseconds elapsed{};
};

class StoreTest : public testing::Test {
 protected:
  static constexpr size_t kSmall = 1000;
  static constexpr size_t kLarge = 100'000;

  StoreTest() { Restart(); }

  void Restart();
  DataFolder& folder() { return *store_->folders().folders().front(); }
  Replica Find(uint64_t id) { return store_->table().Require(id, 0).value(); }
  [[nodiscard]] std::vector<std::filesystem::path> FilesEndingIn(std::string_view suffix) const;

  TemporaryFolder temporary_;
  std::vector<std::filesystem::path> roots_{temporary_.path() / "data"};
  FolderOptions options_;
  FaultyDisk disk_;
  ManualClock clock_;
  std::unique_ptr<ReplicaStore> store_;
  std::vector<uint64_t> announced_;
};

}  // namespace sengi::datanode
