#include "tests/datanode/store_fixture.h"

#include <fcntl.h>

namespace sengi::datanode {

std::string Bytes(size_t size, uint32_t seed) {
  std::string bytes(size, '\0');
  for (char *byte = bytes.data(), *end = byte + size; byte != end; ++byte) {
    seed = seed * 1664525 + 1013904223;
    *byte = static_cast<char>(seed >> 24);
  }
  return bytes;
}

std::string CrcsOf(std::string_view data, const ChunkChecksums& checksums) {
  std::string crcs(checksums.SizeFor(data.size()), '\0');
  checksums.Compute(data, crcs.data());
  return crcs;
}

Result<> Append(ReplicaWriter& writer, uint64_t offset, std::string_view data, const ChunkChecksums& checksums) {
  return writer.Append({offset, data, CrcsOf(data, checksums), checksums});
}

Result<> Put(ReplicaStore& store, BlockVersion block, std::string_view data) {
  BOOST_OUTCOME_TRY(const auto writer, store.Create(block, {}));
  BOOST_OUTCOME_TRY(Append(*writer, 0, data));
  return writer->Finalize();
}

Result<std::string> Contents(ReplicaStore& store, uint64_t id) {
  BOOST_OUTCOME_TRY(const ReplicaReader reader, store.Read({.id = id}));
  std::string contents;
  BOOST_OUTCOME_TRY(reader.ReadChecked(0, reader.replica().length, [&](uint64_t, std::string_view data, auto) {
    contents += data;
    return Ok();
  }));
  return contents;
}

void FlipByte(ReplicaStore& store, uint64_t id, uint64_t offset) {
  const ReplicaReader reader = store.Read({.id = id}).value();
  const Descriptor file = OpenFile(fmt::format("/proc/self/fd/{}", reader.data_file()), O_RDWR).value();
  char byte = 0;
  ASSERT_TRUE(reader.ReadData(offset, {&byte, 1}));
  byte = static_cast<char>(~byte);
  ASSERT_TRUE(WriteFullyAt(file.get(), {&byte, 1}, reader.data_start() + offset));
}

void StoreTest::Restart() {
  store_.reset();
  store_ = ReplicaStore::Open(disk_, clock_, roots_, options_).value();
  ASSERT_EQ(Outcome(store_->folders().JoinCluster("CID-test")), "ok");
  store_->table().SetListener([this](uint64_t id) { announced_.push_back(id); });
}

std::vector<std::filesystem::path> StoreTest::FilesEndingIn(std::string_view suffix) const {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(temporary_.path())) {
    if (entry.path().native().ends_with(suffix)) paths.push_back(entry);
  }
  return paths;
}

}  // namespace sengi::datanode
