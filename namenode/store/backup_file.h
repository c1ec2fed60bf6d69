#pragma once

#include <filesystem>
#include <string>

#include "base/result.h"
#include "namenode/store/database.h"
#include "namenode/store/name_folder.h"

namespace sengi::namenode {

// Turns a snapshot into the pieces of a backup file, one at a time, so that a backup needs no room on this disk.
class BackupWriter {
 public:
  // No fold may be under way, or the snapshot would hold a part of it.
  BackupWriter(const Database& database, const ClusterIdentity& identity);

  Result<std::string> NextPiece();
  [[nodiscard]] bool IsFinished() const { return finished_; }

 private:
  const Database& database_;
  Database::Snapshot snapshot_;
  std::string header_;
  size_t table_index_ = 0;
  std::string next_key_;
  uint32_t crc_ = 0;
  bool finished_ = false;
};

// Gives the file's rows to `take`. A file that is damaged or cut short is an error.
Result<ClusterIdentity> ReadBackup(const std::filesystem::path& file,
                                   const std::function<Result<>(const RowBatch&)>& take);

}  // namespace sengi::namenode
